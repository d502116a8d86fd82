import Archive
import Basics
import SQLite
import Storage
import UserData

package struct PruneRequest: Sendable {
  /// Which threads go, if any.
  package var rule: PruneRule?
  /// Whether to erase what authors deleted.
  package var erases: Bool

  package init(rule: PruneRule?, erases: Bool) {
    self.rule = rule
    self.erases = erases
  }
}

/// Bookmarked threads are spared.
extension Services {
  package func countToPrune(_ request: PruneRequest) throws(ServiceError) -> PruneCounts {
    try withoutMutes.read { reader in
      var counts = PruneCounts()
      if let rule = request.rule {
        counts = try reader.countToPrune(
          by: rule, sparing: try everyBookmark(), onProgress: options.onProgress)
      }
      if request.erases { counts.erased = try reader.countToErase() }
      return counts
    }
  }

  /// `hasIndex` is false if the disk was too full to bring the search index up to date.
  package func prune(_ request: PruneRequest) throws -> (counts: PruneCounts, hasIndex: Bool) {
    do {
      let writer = try writer(for: .alone, waits: true, defersIndex: true)
      var counts =
        try request.rule.map { try writer.prune($0, sparing: everyBookmark) } ?? PruneCounts()
      if request.erases { counts.erased = try writer.eraseRemovedContent() }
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
