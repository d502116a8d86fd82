import Basics
import Interchange
import Services

private enum Action: String, CaseIterable {
  case export, `import`
}

extension Command {
  static let state = Command(
    name: "state", summary: "Carry bookmarks, read marks, mutes and watches to another machine",
    forms: ["export [--output FILE]", "import FILE"],
    details: """
      Import merges, in any order. A removal takes only what its machine had seen, tags merge one by one, and two \
      notes that were written without sight of each other are both kept.
      """,
    keywords: Action.names,
    options: [
      Option("--output", value: "FILE", "Export to a file, which is replaced only once the new one is whole")
    ],
    examples: ["state export --output laptop.state.jsonl", "state import laptop.state.jsonl"],
    activity: "Working"
  ) { context in
    let arguments = context.arguments
    guard let word = arguments.words.first else { throw arguments.missing("'export' or 'import'") }
    switch try Action.named(word, what: "action") {
    case .export:
      try arguments.allowWords(1)
      let export = { try StateFile.write(to: $0, forEachChange: context.services.forEachStateChange) }
      guard let path = arguments["--output"], path != "-" else {
        return try export(context.console.output)
      }
      try context.write(to: path, isPrivate: true, fill: export)
      try context.report("Wrote \(path).", json: ["path": path])
    case .import:
      try arguments.forbid(["--output"], with: "'state import'")
      try arguments.allowWords(2)
      guard let path = arguments.words[safe: 1] else {
        throw Failure.usage("state import needs a file, or - for standard input")
      }
      let changes = try StateFile.read(try ByteSource(path: path))
      let count = try context.services.merge(changes)
      try context.report("Merged \(count.counting("change")).", json: ["merged": count])
    }
  }
}
