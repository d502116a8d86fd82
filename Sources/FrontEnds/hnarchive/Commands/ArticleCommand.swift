import Basics
import Services

extension Command {
  static let article = Command(
    name: "article", summary: "Print the saved text of a story's link", forms: ["ID"],
    details:
      "'hnarchive sync --articles' saves it. For a PDF, a paywall or a failure, the reason is given and the exit code is 1.",
    examples: ["article 8863"]
  ) {
    Variant(ArticleRequest.self) { request, context in
      let (story, article) = try context.services.article(request)
      if context.wantsJSON { try context.console.print(json: article.json) }
      guard article.status == .saved else { throw Failure(article.failure) }
      guard !context.wantsJSON else { return }
      try context.startPager()
      try context.console.print(context.console.theme.lines(article, of: story, fitsScreen: false))
    }
  }
}
