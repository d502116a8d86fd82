import Archive
import Basics
import HackerNews
import JSON
import SQLite
import Storage
import UserData

package typealias PruneCounts = Archive.PruneCounts

package struct PruneRequest: ServiceRequest {
  private static let before = Parameter<Day>("before", as: "DATE", "Threads from before this UTC day") {
    try $1.inUTC.days($0).lowerBound
  }
  private static let belowPoints = Parameter.number("below_points", "Threads with fewer than N points")
  private static let commentsOnly = Parameter.flag(
    "comments_only", "Keep the stories, and remove only their comments")

  package static let fields: [Field<Self>] = [
    Field(\.rule.before, before), Field(\.rule.belowPoints, belowPoints),
    Field(\.rule.commentsOnly, commentsOnly),
    Field(
      \.erasesDeleted,
      .removed.explained("Erase what authors deleted after it was archived, with its saved articles")),
    Field(\.isDryRun, .flag("dry_run", "Only say what would go")),
  ]

  fileprivate var rule = PruneRule(before: nil, belowPoints: nil, commentsOnly: false)
  /// In place of removing threads.
  package var erasesDeleted = false
  package var isDryRun = false

  package var firstKeptDay: Day? { rule.before }

  package init() {}

  package static func check(_ arguments: Arguments) throws {
    let conditions = [Signature](before, belowPoints, commentsOnly)
    try arguments.forbid(conditions, with: .removed)
    let choices = conditions + [Signature](.removed)
    guard choices.contains(where: arguments.has) else { throw Mistake.missingOneOf(choices) }
  }
}

package struct PruneOutcome: Sendable {
  package let counts: PruneCounts
  package let freedBytes: Int
  fileprivate let isDryRun: Bool

  package var json: JSONObject {
    [
      "items": counts.items, "stories": counts.stories, "comments": counts.comments, "erased": counts.erased,
      "freed_bytes": freedBytes, "dry_run": isDryRun, "still_rising": counts.rising,
      "unsettled": counts.unsettled, "unknown_points": counts.unknownPoints,
    ]
  }
}

extension Services {
  /// Bookmarked threads are spared. If anything is to go, `confirm` is shown how much first, and can throw.
  package func prune(_ request: PruneRequest, confirm: ((PruneCounts) throws -> Void)?) throws -> PruneOutcome
  {
    try location.requireArchive()
    try location.requireStateFolder()
    if !request.erasesDeleted, !location.hasState {
      warn("there is no \(location.statePath), so no bookmark is spared")
    }
    guard !request.isDryRun else {
      return PruneOutcome(counts: try count(request), freedBytes: 0, isDryRun: true)
    }
    let sizeBefore = location.size
    if let confirm, case let planned = try count(request), planned.items + planned.erased > 0 {
      try confirm(planned)
    }
    let counts = try remove(request)
    return PruneOutcome(counts: counts, freedBytes: max(0, sizeBefore - location.size), isDryRun: false)
  }

  private func count(_ request: PruneRequest) throws -> PruneCounts {
    try withoutMutes.read { reader in
      guard !request.erasesDeleted else { return PruneCounts(erased: try reader.countToErase()) }
      return try reader.countToPrune(
        by: request.rule, sparing: try everyBookmark(), onProgress: options.onProgress)
    }
  }

  private func remove(_ request: PruneRequest) throws -> PruneCounts {
    do {
      let writer = try writer(for: .alone, waits: true, defersIndex: true)
      let counts =
        try request.erasesDeleted
        ? PruneCounts(erased: writer.eraseRemovedContent())
        : writer.prune(request.rule, sparing: everyBookmark)
      if try !writer.compact() {
        warn("the disk is too full to bring the search index up to date; make more room, and prune again")
      }
      return counts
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
