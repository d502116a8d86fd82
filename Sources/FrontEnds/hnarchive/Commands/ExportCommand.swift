import Basics
import HackerNews
import Import
import Services

extension Command {
  static let export = Command(
    name: "export", summary: "Write every item as Firebase-shaped JSON Lines, or as Parquet",
    examples: ["export | gzip > items.jsonl.gz", "export --format parquet --output items.parquet"]
  ) {
    Variant(taking: [Signature](.removed), formats: [.parquet]) { context in
      if context.format == .parquet, try context.arguments.outputPath == nil {
        throw Failure.usage("Parquet can only be written to a file; add --output FILE")
      }
      try context.printResults(isPublic: true) {
        if context.format == .parquet {
          try ParquetExport.write(to: context.console.output, items: context.forEachItem)
        } else {
          try context.forEachItem { try context.console.print(json: $0.firebaseJSON) }
        }
      }
    }
  }
}

extension Context {
  fileprivate func forEachItem(_ visit: (Item) throws -> Void) throws {
    let showsProgress = try !console.isTerminal || arguments.outputPath != nil
    var count = 0
    try services.forEachItem { item in
      try visit(item)
      count += 1
      guard count.isMultiple(of: 10000), showsProgress else { return }
      services.options.onProgress(WorkProgress("Exporting", done: count))
    }
  }
}
