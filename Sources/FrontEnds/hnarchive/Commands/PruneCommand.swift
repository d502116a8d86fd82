import Basics
import Platform
import Services
import Settings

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
    examples: ["prune --before 2024 --below-points 10 --dry-run", "prune --before 365d --comments-only"],
    advice: [
      "--min-points": "--below-points VALUE keeps the threads with so many or more",
      "--until": "write --before VALUE",
    ], activity: "Pruning"
  ) {
    Variant(PruneRequest.self, and: [Signature](yes)) { request, context in
      // It sounds like a condition, and is none.
      if context.arguments.has(Setting.historyMinPoints.option) {
        throw Failure.usage("prune has no option '\(Setting.historyMinPoints.flag)'; write --below-points N")
      }
      let asks = !context.arguments.has(yes) && Keyboard.isTerminal
      let outcome = try context.services.prune(
        request, confirm: asks ? { try context.confirm(request.describe($0)) } : nil)
      let counts = outcome.counts
      let parts = request.describe(counts)
      try context.report(
        request.isDryRun ? "Would remove \(parts)." : "Removed \(parts); freed \(outcome.freedBytes.asSize).",
        json: outcome.json)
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
}

private let yes = Parameter.flag("yes", "Do not ask")

extension PruneRequest {
  /// As in "2 stories and 9 comments from before 2024-01-01 (UTC)".
  fileprivate func describe(_ counts: PruneCounts) -> String {
    guard !erasesDeleted else { return "the words of \(counts.erased.counting("deleted item"))" }
    return "\(counts.stories.counting("story", "stories")) and \(counts.comments.counting("comment"))"
      + (firstKeptDay.map { " from before \($0) (UTC)" } ?? "")
  }
}

extension Context {
  fileprivate func confirm(_ parts: String) throws {
    console.stopTicking()
    console.clearProgress()
    let answer = try Keyboard.answer(to: "Remove \(parts)? This cannot be undone. (y/n) ")
    guard ["y", "yes"].contains(answer?.trimmed.lowercased()) else { throw Failure("nothing was removed") }
  }
}
