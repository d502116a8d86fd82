import Basics
import Documents
import HTTP
import Services

extension Visit {
  func answersPage() throws -> View {
    let question = arguments.text(of: .query)?.trimmed.nonEmpty
    var status = Response.Status.ok
    var result: HTML = ""
    do {
      if question != nil { result = try answers() }
    } catch {
      status = .badRequest
      result = try mistake(in: error)
    }
    let kept = address.without(.query, .offset).fields.map(HTML.hidden)
    let content: HTML = """
      <h1>Answers</h1><p class="lead">What people have said that helps with a question, in their own words.</p>
      <form class="line" action="/answers"><input class="wide" name="q" value="\(question ?? "")" \
      placeholder="Is SQLite enough for a small web app?" aria-label="A question"\(if: question == nil, " autofocus")>\
      \(kept)<button class="primary">Ask</button></form>\(result)
      """
    return View(title: question ?? "Answers", section: .answers, status: status, content: content)
  }

  private func answers() throws -> HTML {
    var asked = try read(AnswersRequest.self)
    asked.search.limit = try pageLength(default: asked.search.limit)
    let results = try services.answers(asked)
    let page = try results.page.whole()
    var rows = RowWriter(self, highlighter: results.highlighter)
    rows.showsWholeTexts = true
    var more: HTML?
    for case .mayHaveMore(let offset?) in page.notices {
      more = #"<p class="aside">\#(HTML.link("More answers", to: address.with(.offset, String(offset))))</p>"#
    }
    let threads = page.rows.byThread
    let along = takeAlong(
      threads.flatMap(\.hits).map(\.entry.item.id), titled: "Answers: " + asked.search.text)
    return
      #"<div class="bar">\#(along)</div><div id="list">\#(notices(of: page))\#(try render(threads, by: rows.thread))\#(more)</div>"#
  }
}
