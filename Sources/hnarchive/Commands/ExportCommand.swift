import Archive
import HackerNews

extension Command {
  static let export = Command(
    name: "export", summary: "Print every item as Firebase-shaped JSON Lines", options: [.removed],
    examples: ["export | gzip > items.jsonl.gz"]
  ) { context in
    try context.arguments.allowWords(0)
    let revealsRemoved = context.arguments.has("--removed")
    try Salvage(context.location).forEachItem { item in
      try context.console.print(json: (revealsRemoved ? item : item.redacted).firebaseJSON)
    }
  }
}
