import Archive
import Basics
import HackerNews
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
      before: try arguments["--before"].map(Calendar(now: context.calendar.now).days)?.lowerBound,
      belowPoints: try arguments.number("--below-points"), commentsOnly: arguments.has("--comments-only"))
    let removesItems = rule.before != nil || rule.belowPoints != nil || rule.commentsOnly
    guard removesItems || arguments.has("--removed") else {
      throw arguments.missing("--before, --below-points, --comments-only or --removed")
    }
    try context.location.requireArchive()
    let (writer, isDryRun) = (try context.writer(), arguments.has("--dry-run"))
    let sizeBefore = context.location.size
    var counts = PruneCounts()
    if removesItems {
      let states = try context.location.statePlaces.map(UserState.init(readingFile:))
      let bookmarks = try states.flatMap { try $0.bookmarks() }.map(\.id)
      counts = try writer.prune(rule, sparing: bookmarks, isDryRun: isDryRun)
    }
    if arguments.has("--removed") { counts.erased = try writer.eraseRemovedContent(isDryRun: isDryRun) }
    if !isDryRun, try !writer.compact() {
      context.warn("the disk is too full to pack the search index; prune again when there is more room")
    }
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
