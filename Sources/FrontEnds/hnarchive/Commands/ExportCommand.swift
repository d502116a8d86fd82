import Basics
import Services

extension Command {
  static let export = Command(
    name: "export", summary: "Print every item as Firebase-shaped JSON Lines",
    examples: ["export | gzip > items.jsonl.gz"]
  ) {
    Variant(taking: [Signature](.removed)) { context in
      var count = 0
      try context.services.forEachItem { item in
        try context.console.print(json: item.firebaseJSON)
        count += 1
        guard count.isMultiple(of: 10000), !context.console.isTerminal else { return }
        context.services.options.onProgress(WorkProgress("Exporting", done: count))
      }
    }
  }
}
