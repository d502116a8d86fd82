import HackerNews
import Services

extension Command {
  static let export = Command(
    name: "export", summary: "Print every item as Firebase-shaped JSON Lines", options: [.removed],
    examples: ["export | gzip > items.jsonl.gz"]
  ) { context in
    try context.arguments.allowWords(0)
    try context.services.forEachItem { try context.console.print(json: $0.firebaseJSON) }
  }
}
