import Archive
import Basics
import Platform
import Services

extension Command {
  static let verify = Command(
    name: "verify", summary: "Check the files, and the search index against the items",
    details: "This reads and folds every item, so it takes up to half as long as importing them did.",
    options: [Option("--repair", "Rebuild whatever can be derived from the items")],
    examples: ["verify --repair"],
    activity: "Checking"
  ) { context in
    try context.arguments.allowWords(0)
    let found = try context.location.verify(onProgress: context.onProgress)
    var problems = found
    if context.arguments.has("--repair"), !found.isEmpty, found.allSatisfy(\.isRepairable) {
      try context.services.writer(for: .alone, waits: true).repair(found)
      context.keepUpWithMeaning(until: monotonicSeconds() + 60)
      problems = try context.location.verify(onProgress: context.onProgress)
    }
    if (try? context.services.meaningStatus()) != nil,
      let file = context.services.modelSource.folder.neededFiles.first
    {
      context.warn("the model's \(file.name) is missing or damaged; 'hnarchive meaning enable' gets it again")
    }
    let repaired = found.filter { !problems.contains($0) }.map(\.description)
    for text in repaired { context.hint("Repaired: \(text)") }
    for problem in problems { context.console.hint("hnarchive: \(problem.description)") }
    let advice =
      problems.allSatisfy(\.isRepairable)
      ? "'hnarchive verify --repair' mends this"
      : "'hnarchive restore' with --archive-only or --state-only puts a backup of that file in place; without one, see 'A damaged file' in docs/upkeep.md"
    try context.report(
      problems.isEmpty ? "The archive is sound." : "Found \(problems.count.counting("problem")); \(advice).",
      json: ["ok": problems.isEmpty, "problems": problems.map(\.description), "repaired": repaired])
    if !problems.isEmpty { throw SilentExit(kind: .failed) }
  }
}
