import Archive
import Basics
import HackerNews
import SQLite
import Services
import Storage
import UserData

extension Command {
  static let prune = Command(
    name: "prune", summary: "Remove old or ignored threads, and free their space",
    forms: ["[--before DATE] [--below-points N] [--comments-only]", "--removed"],
    details: """
      A thread goes if its story meets every condition given. Bookmarked threads are spared, and \
      --below-points spares stories whose points were last read in their first 36 hours. A plain sync does not \
      bring pruned items back; asking for their ids or days does.
      """,
    options: [
      Option("--before", value: "DATE", "Threads from before this UTC day"),
      Option("--below-points", value: "N", "Threads with fewer than N points"),
      Option("--comments-only", "Keep the stories, and remove only their comments"),
      Option("--removed", "Erase what authors deleted after it was archived"),
      Option("--dry-run", "Only say what would go"), .quiet,
    ],
    examples: ["prune --before 2024 --below-points 10 --dry-run", "prune --before 365d --comments-only"]
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(0)
    let rule = PruneRule(
      before: try arguments["--before"].map(context.calendar.inUTC.days)?.lowerBound,
      belowPoints: try arguments.number("--below-points"), commentsOnly: arguments.has("--comments-only"))
    let removesItems = rule.before != nil || rule.belowPoints != nil || rule.commentsOnly
    guard removesItems || arguments.has("--removed") else {
      throw arguments.missing("--before, --below-points, --comments-only or --removed")
    }
    try context.location.requireArchive()
    let isDryRun = arguments.has("--dry-run")
    let sizeBefore = context.location.size
    let request = PruneRequest(
      rule: removesItems ? rule : nil, erases: arguments.has("--removed"), context: context)
    let counts = try isDryRun ? request.count() : request.run()
    let freed = isDryRun ? 0 : max(0, sizeBefore - context.location.size)
    let parts = [
      removesItems
        ? "\(counts.stories.counting("story", "stories")) and \(counts.comments.counting("comment"))" : nil,
      arguments.has("--removed") ? "the words of \(counts.erased.counting("deleted item"))" : nil,
    ].compactMap(\.self).joined(separator: ", and ")
    try context.report(
      isDryRun ? "Would remove \(parts)." : "Removed \(parts); freed \(freed.asSize).",
      json: [
        "items": counts.items, "stories": counts.stories, "comments": counts.comments,
        "erased": counts.erased,
        "freed_bytes": freed, "dry_run": isDryRun, "still_rising": counts.rising,
      ])
    if counts.rising > 0, !context.wantsJSON {
      context.hint("Spared \(counts.rising.counting("story", "stories")) whose points may still rise.")
    }
  }
}

private struct PruneRequest {
  let rule: PruneRule?
  let erases: Bool
  let context: Context
  private var location: ArchiveLocation { context.location }

  func count() throws -> PruneCounts {
    try checkState()
    let reader = try ArchiveReader(location)
    var counts = try rule.map { try reader.countToPrune(by: $0, sparing: try bookmarks()) } ?? PruneCounts()
    if erases { counts.erased = try reader.countToErase() }
    return counts
  }

  func run() throws -> PruneCounts {
    try checkState()
    do {
      let writer = try context.services.writer(for: .alone, waits: true, defersIndex: true)
      var counts = try rule.map { try writer.prune($0, sparing: try bookmarks()) } ?? PruneCounts()
      if erases { counts.erased = try writer.eraseRemovedContent() }
      if try !writer.compact() {
        context.warn(
          "the disk is too full to bring the search index up to date; make more room, and prune again")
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

  private func checkState() throws {
    try location.requireStateFolder()
    if rule != nil, !location.hasState {
      context.warn("there is no \(location.statePath), so no bookmark is spared")
    }
  }

  /// From every state file that the archive has, in case they could not be merged.
  private func bookmarks() throws -> [Int] {
    try location.statePlaces.flatMap { try UserState(readingFile: $0).bookmarks() }.map(\.id)
  }
}
