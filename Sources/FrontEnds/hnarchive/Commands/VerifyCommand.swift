import Basics
import Services

extension Command {
  static let verify = Command(
    name: "verify", summary: "Check the files, and the search index against the items",
    details: "This reads the whole archive several times, so it takes long on a large one.",
    examples: ["verify --repair"], activity: "Checking"
  ) {
    Variant(VerifyRequest.self) { request, context in
      let verdict = try context.services.verify(request)
      for text in verdict.repaired { context.hint("Repaired: \(text)") }
      for problem in verdict.problems { context.console.hint("hnarchive: \(problem)") }
      guard !verdict.problems.isEmpty else {
        return try context.report("The archive is sound.", json: verdict.json)
      }
      let advice =
        verdict.isRepairable
        ? "'hnarchive verify --repair' mends this"
        : "'hnarchive restore' with --archive-only or --state-only puts a backup of that file in place; without one, see 'A damaged file' in the manual's upkeep.md"
      try context.report(
        "Found \(verdict.problems.count.counting("problem")); \(advice).", json: verdict.json)
      throw SilentExit(kind: .failed)
    }
  }
}
