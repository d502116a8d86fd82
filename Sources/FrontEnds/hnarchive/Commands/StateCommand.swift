import Basics
import Services

extension Command {
  static let state = Command(
    name: "state", summary: "Carry bookmarks, read marks, mutes and watches to another machine",
    forms: ["export [--output FILE]", "import FILE"],
    details: """
      Import merges, in any order. A removal takes only what its machine had seen, tags merge one by one, and two \
      notes that were written without sight of each other are both kept.
      """,
    examples: ["state export --output laptop.state.jsonl", "state import laptop.state.jsonl"],
    activity: "Working"
  ) {
    Variant { _ in
      throw Failure.usage(
        "state needs 'export' or 'import', as in: hnarchive state export --output laptop.state.jsonl")
    }
    Variant(action: "export", taking: [Signature](.exportFile)) { context in
      guard let path = try context.arguments.outputPath else {
        return try context.services.exportState(to: context.console.output)
      }
      try context.write(to: path, isPrivate: true, fill: context.services.exportState)
      try context.report("Wrote \(path).", json: ["path": path])
    }
    Variant(action: "import", taking: [Signature](file)) { context in
      let count = try context.services.importState(from: try context.arguments.value(of: file))
      try context.report("Merged \(count.counting("change")).", json: ["merged": count])
    }
  }
}

private let file = Parameter.text("file", as: "FILE").asWord("a file, or - for standard input")
