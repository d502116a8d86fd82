import Basics
import Interchange
import Platform
import Services

private enum Answer: String, CaseIterable {
  case yes, no
}

extension Command {
  static let `import` = Command(
    name: "import", summary: "Add items from dumps and other archivers", forms: ["FILE..."],
    details: """
      Reads Hacker News items from JSON, JSON Lines, CSV, TSV and SQLite, plain or gzipped; "-" is standard input. \
      It says which format it saw, and which columns it did not read. Bad records are reported, the rest are kept, \
      and the exit code is 1. A file whose ids are not the site's, such as row numbers, is refused whole.
      """,
    options: [
      Option("--dry-run", "Show the first items as they are understood, and store nothing"),
      .dateOrder,
      Option(
        "--escapes", choices: Answer.names,
        "Whether \\n in a TSV file is a line break, as ClickHouse writes it"),
    ],
    examples: ["import items.jsonl.gz", "import --dry-run stories.csv"],
    activity: "Importing"
  ) { context in
    let paths = context.arguments.words
    guard !paths.isEmpty else { throw context.arguments.missing("a file") }
    if let own = paths.first(where: context.location.owns) {
      throw Failure.usage("\(own) is the archive itself")
    }
    var options = DumpOptions(dateOrder: try context.arguments.choice("--date-order"))
    options.hasEscapes = (try context.arguments.choice("--escapes") as Answer?).map { $0 == .yes }
    let importer = Importer(paths: paths, options: options)
    // A mistyped name alone should not leave an empty archive behind.
    if !paths.contains(where: { $0 == "-" || Files.exists($0) }) {
      throw Failure.system("cannot read \(paths[0])", code: ENOENT)
    }
    let printer = ImportPrinter(context)
    let report =
      try context.arguments.has("--dry-run")
      ? importer.preview(against: context.services.foreignIds(), listener: printer.tell, show: printer.show)
      : importer.store(with: context.services.writer(for: .alone, waits: true), listener: printer.tell)
    if !context.arguments.has("--dry-run") { context.keepUpWithMeaning() }
    try printer.print(report)
    if report.hasFaults { throw SilentExit(kind: .failed) }
  }
}
