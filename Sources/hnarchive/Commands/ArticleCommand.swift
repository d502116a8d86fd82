import Archive
import Basics
import HackerNews
import Presentation
import Website

extension Command {
  static let article = Command(
    name: "article", summary: "Print the saved text of a story's link", forms: ["ID"],
    details:
      "'hnarchive sync --articles' saves it. For a PDF, a paywall or a failure, the reason is given and the exit code is 1.",
    examples: ["article 8863"]
  ) { context in
    let id = try Item.id(from: try context.arguments.onlyWord("an item id"))
    let library = try context.library()
    guard let item = try library.item(id) else { throw context.notArchived(id) }
    let story = try item.story.flatMap(library.item) ?? item
    guard let article = try library.article(story.id) else {
      throw Failure(
        story.articleAddress == nil
          ? "item \(story.id) links to no article"
          : "the article is not saved; 'hnarchive sync --articles \(story.id)' gets it")
    }
    if context.wantsJSON { try context.console.print(json: article.json) }
    guard article.status == .saved else {
      throw Failure("no text was saved from \(article.url): \(article.reason ?? article.status.rawValue)")
    }
    guard !context.wantsJSON else { return }
    try context.page()
    try context.console.print(context.console.theme.lines(article, of: story, fitsScreen: false))
  }
}
