import Archive
import Basics
import SQLite
import Storage
import UserData

package enum PruneRequest: Sendable {
  case threads(PruneRule)
  /// What authors deleted.
  case deletedWords
}

/// Bookmarked threads are spared.
extension Services {
  package func countToPrune(_ request: PruneRequest) throws(ServiceError) -> PruneCounts {
    try withoutMutes.read { reader in
      switch request {
      case .threads(let rule):
        try reader.countToPrune(by: rule, sparing: try everyBookmark(), onProgress: options.onProgress)
      case .deletedWords: PruneCounts(erased: try reader.countToErase())
      }
    }
  }

  /// `hasIndex` is false if the disk was too full to bring the search index up to date.
  package func prune(_ request: PruneRequest) throws -> (counts: PruneCounts, hasIndex: Bool) {
    do {
      let writer = try writer(for: .alone, waits: true, defersIndex: true)
      let counts =
        switch request {
        case .threads(let rule): try writer.prune(rule, sparing: everyBookmark)
        case .deletedWords: PruneCounts(erased: try writer.eraseRemovedContent())
        }
      return (counts, try writer.compact())
    } catch let error as DatabaseError where error.isOutOfSpace {
      let needed = location.spareRoom + SideFiles(of: location.path).logSize
      throw Failure(
        "the disk is too full even to prune \(location.path), which needs about \(needed.asSize) free. "
          + "Or back it up to another disk, prune that copy with --db, delete the archive and restore the copy"
      )
    }
  }

  /// From every state file that the archive has, in case they could not be merged.
  private func everyBookmark() throws -> [Int] {
    try location.statePlaces.flatMap { try UserState(readingFile: $0).bookmarks() }.map(\.id)
  }
}
