import Archive
import Basics
import HackerNews
import Platform
import Services
import Storage

extension Command {
  static let prune = Command(
    name: "prune", summary: "Remove old or ignored threads, and free their space",
    forms: ["[--before DATE] [--below-points N] [--comments-only]", "--removed"],
    details: """
      A thread goes if its story meets every condition given. Days are UTC days. On a terminal it first says what \
      would go, and asks. Bookmarked threads are spared, and --below-points spares stories whose points are \
      unknown, were last read in their first 36 hours, or look frozen in a dump. A plain sync does not bring pruned \
      items back; asking for their ids or days does.
      """,
    options: [
      Option("--before", value: "DATE", "Threads from before this UTC day"),
      Option("--below-points", value: "N", "Threads with fewer than N points"),
      Option("--comments-only", "Keep the stories, and remove only their comments"),
      Option("--removed", "Erase what authors deleted after it was archived, with its saved articles"),
      Option("--yes", "Do not ask"),
      Option("--dry-run", "Only say what would go"),
    ],
    examples: ["prune --before 2024 --below-points 10 --dry-run", "prune --before 365d --comments-only"],
    activity: "Pruning"
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(0)
    if arguments.has("--min-points") {
      throw Failure.usage(
        "prune has no option '--min-points'; --below-points N keeps the threads with N or more")
    }
    try arguments.forbid(["--history-min-points", "--no-mute"], with: "prune")
    if arguments.has("--removed") {
      try arguments.forbid(["--before", "--below-points", "--comments-only"], with: "--removed")
    }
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
    let request = removesItems ? PruneRequest.threads(rule) : .deletedWords
    if !isDryRun, !arguments.has("--yes"), Keyboard.isTerminal { try context.confirm(request) }
    let counts = try isDryRun ? context.services.countToPrune(request) : context.prune(request)
    let freed = isDryRun ? 0 : max(0, sizeBefore - context.location.size)
    let parts = request.describe(counts)
    try context.report(
      isDryRun ? "Would remove \(parts)." : "Removed \(parts); freed \(freed.asSize).",
      json: [
        "items": counts.items, "stories": counts.stories, "comments": counts.comments,
        "erased": counts.erased,
        "freed_bytes": freed, "dry_run": isDryRun, "still_rising": counts.rising,
        "unsettled": counts.unsettled, "unknown_points": counts.unknownPoints,
      ])
    let spared = [
      (counts.rising, "may still rise"),
      (counts.unsettled, "are frozen in a dump; 'hnarchive sync' settles them"),
      (counts.unknownPoints, "are unknown, or too few for the comments"),
    ]
    for (count, reason) in spared where count > 0 && !context.wantsJSON {
      context.hint("Spared \(count.counting("story", "stories")) whose points \(reason).")
    }
  }
}

extension PruneRequest {
  /// As in "2 stories and 9 comments from before 2024-01-01 (UTC)".
  fileprivate func describe(_ counts: PruneCounts) -> String {
    guard case .threads(let rule) = self else {
      return "the words of \(counts.erased.counting("deleted item"))"
    }
    return "\(counts.stories.counting("story", "stories")) and \(counts.comments.counting("comment"))"
      + (rule.before.map { " from before \($0) (UTC)" } ?? "")
  }
}

extension Context {
  fileprivate func confirm(_ request: PruneRequest) throws {
    let counts = try services.countToPrune(request)
    guard counts.items + counts.erased > 0 else { return }
    console.stopTicking()
    console.clearProgress()
    let answer = try Keyboard.answer(to: "Remove \(request.describe(counts))? This cannot be undone. (y/n) ")
    guard ["y", "yes"].contains(answer?.trimmed.lowercased()) else { throw Failure("nothing was removed") }
  }

  fileprivate func prune(_ request: PruneRequest) throws -> PruneCounts {
    let (counts, hasIndex) = try services.prune(request)
    if !hasIndex {
      warn("the disk is too full to bring the search index up to date; make more room, and prune again")
    }
    return counts
  }
}
