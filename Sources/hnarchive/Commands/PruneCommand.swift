import Archive
import Basics
import HackerNews
import Services
import Storage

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
    examples: ["prune --before 2024 --below-points 10 --dry-run", "prune --before 365d --comments-only"],
    activity: "Pruning"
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
    try context.location.requireStateFolder()
    if removesItems, !context.location.hasState {
      context.warn("there is no \(context.location.statePath), so no bookmark is spared")
    }
    let request = PruneRequest(rule: removesItems ? rule : nil, erases: arguments.has("--removed"))
    let counts = try isDryRun ? context.services.countToPrune(request) : context.prune(request)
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

extension Context {
  fileprivate func prune(_ request: PruneRequest) throws -> PruneCounts {
    let (counts, hasIndex) = try services.prune(request)
    if !hasIndex {
      warn("the disk is too full to bring the search index up to date; make more room, and prune again")
    }
    return counts
  }
}
