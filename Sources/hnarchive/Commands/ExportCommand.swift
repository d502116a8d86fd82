import Basics
import HackerNews
import Services

extension Command {
  static let export = Command(
    name: "export", summary: "Print every item as Firebase-shaped JSON Lines", options: [.removed],
    examples: ["export | gzip > items.jsonl.gz"]
  ) { context in
    try context.arguments.allowWords(0)
    var count = 0
    try context.services.forEachItem { item in
      try context.console.print(json: item.firebaseJSON)
      count += 1
      if count.isMultiple(of: 10000), !context.console.isTerminal {
        context.onProgress(Progress("Exporting", done: count))
      }
    }
  }
}
