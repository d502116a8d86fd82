import Archive
import Basics
import HackerNews
import Interchange
import Platform
import Services

extension Command {
  static let `import` = Command(
    name: "import", summary: "Add items from dumps and other archivers", forms: ["FILE..."],
    details: """
      Reads JSON Lines, JSON arrays, Algolia replies, hckrnews files, CSV and SQLite, plain or gzipped; "-" is \
      standard input. Bad records are reported, the rest are kept, and the exit code is 1.
      """,
    options: [
      Option(
        "--date-order", choices: Timestamp.FieldOrder.names,
        "Whether 5/6/2016 in a CSV file is month or day first"), .quiet,
    ],
    examples: ["import items.jsonl.gz"],
    activity: "Importing"
  ) { context in
    let paths = context.arguments.words
    guard !paths.isEmpty else { throw context.arguments.missing("a file") }
    if let own = paths.first(where: context.location.owns) {
      throw Failure.usage("\(own) is the archive itself")
    }
    let dateOrder: Timestamp.FieldOrder? = try context.arguments.choice("--date-order")
    // A mistyped name alone should not leave an empty archive behind.
    if !paths.contains(where: { $0 == "-" || Files.exists($0) }) {
      throw Failure.system("cannot read \(paths[0])", code: ENOENT)
    }

    let shownProblems = 100
    let start = monotonicSeconds()
    let report = try Importer(
      writer: try context.services.writer(for: .alone, waits: true), dateOrder: dateOrder
    ).run(paths: paths) {
      report in
      guard !context.isQuiet else { return }
      let rate = Int(Double(report.read) / max(0.001, monotonicSeconds() - start))
      context.console.statusLine.show(
        text: "Importing: \(report.read.counting("item")), \(rate.grouped) a second")
    } onProblem: { report, message, isWholeFile in
      if isWholeFile || report.badRecords <= shownProblems { context.console.hint("hnarchive: \(message)") }
    }
    if report.badRecords > shownProblems {
      context.console.hint(
        "hnarchive: and \((report.badRecords - shownProblems).counting("more bad record"))")
    }
    let bad = report.badRecords > 0 ? "; \(report.badRecords.counting("bad record")) skipped" : ""
    try context.report(
      "Read \(report.read.counting("item")): \(report.added.grouped) new, \(report.updated.grouped) updated\(bad).",
      json: [
        "read": report.read, "added": report.added, "updated": report.updated, "bad": report.badRecords,
        "failed_files": report.failedFiles,
      ])
    if report.badRecords + report.failedFiles > 0 { throw SilentExit(kind: .failed) }
  }
}
