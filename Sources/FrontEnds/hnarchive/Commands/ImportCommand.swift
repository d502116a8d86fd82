import Services

extension Command {
  static let `import` = Command(
    name: "import", summary: "Add items from dumps and other archivers", forms: ["FILE..."],
    details: """
      Reads Hacker News items from JSON, JSON Lines, CSV, TSV, Parquet and SQLite. A file may be packed with gzip, \
      zstd, xz, bzip2, zip or tar; a folder stands for all its files, and "-" for standard input. \
      It says which format it saw, and which columns it did not read. Bad records are reported, the rest are kept, \
      and the exit code is 1. A file whose ids are not the site's, such as row numbers, is refused whole.
      """,
    examples: ["import items.jsonl.gz", "import --dry-run stories.csv", "import hacker-news/data"],
    activity: "Importing"
  ) {
    Variant(ImportRequest.self) { request, context in
      let printer = ImportPrinter(context, isDryRun: request.isDryRun)
      let outcome = try context.services.importItems(request, listener: printer.tell, show: printer.show)
      try printer.print(outcome)
      if outcome.report.hasFaults { throw SilentExit(kind: .failed) }
    }
  }
}
