import Basics
import HackerNews
import Presentation
import Services

extension Command {
  static let article = Command(
    name: "article", summary: "Print the saved text of a story's link", forms: ["ID"],
    details:
      "'hnarchive sync --articles' saves it. For a PDF, a paywall or a failure, the reason is given and the exit code is 1.",
    examples: ["article 8863"]
  ) { context in
    let id = try Item.id(from: try context.arguments.onlyWord("an item id"))
    let story = try context.services.story(of: try context.services.item(id))
    let article = try context.services.article(of: story)
    if context.wantsJSON { try context.console.print(json: article.json) }
    guard article.status == .saved else { throw Failure(article.failure) }
    guard !context.wantsJSON else { return }
    try context.startPager()
    try context.console.print(context.console.theme.lines(article, of: story, fitsScreen: false))
  }
}
