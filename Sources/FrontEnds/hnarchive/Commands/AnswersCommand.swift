import HackerNews
import Services
import TerminalText

extension Command {
  static let answers = Command(
    name: "answers", summary: "Quote what people have said that helps with a question",
    forms: ["QUESTION..."],
    details: """
      Lists the threads that bear on the question, each with its best comments in full. First-hand, substantial \
      comments come first. It only quotes, and writes nothing of its own. Filters, "phrases" and -exclusions are \
      those of search. JSON and CSV have the comments best first.
      """,
    examples: [
      "answers is podman a painless replacement for docker", "answers how to price consulting date:2y",
    ],
    activity: "Searching"
  ) {
    Variant(AnswersRequest.self, formats: .documents) { request, context in
      let results = try context.services.answers(request)
      try context.printResults(titled: "Answers: " + request.search.text) {
        guard context.format != .json, context.format != .csv else { return try context.present(results) }
        context.console.theme.highlighter = results.highlighter
        try context.present(try results.page.whole().byThread) { try print($0, context) }
      }
    }
  }
}

private func print(_ thread: ThreadOfHits, _ context: Context) throws {
  if let document = context.document {
    try document.heading(thread.story?.name(in: nil) ?? "A thread that is not archived")
    let printer = HitPrinter(context, highestId: 0)
    printer.showsWholeTexts = true
    for hit in thread.hits { try printer.print(hit, isBelowItsStory: true) }
    return
  }
  try context.startPager()
  try context.console.print(
    AnswerLayout(theme: context.console.theme, isPlain: context.isPlain).lines(thread))
}
