import Documents
import HackerNews

extension Visit {
  /// With an id, it offers that item's site and author, and then leads back.
  func mutesPage() throws -> View {
    let rules = try services.mutes()
    let item = try arguments[.id].map(services.item)
    let back = backAddress ?? item.map { .item($0.id) }
    let subject = try item.map { item -> HTML in
      let name = try services.name(of: item)
      return #"<p class="subject">For \#(HTML.link(name, to: .item(item.id)))</p>"#
    }
    let leave = back.map { back -> HTML in #"<a href="\#(back)" data-returns>Go back</a>"# }
    let suggestions = [item?.site.map { "site:" + $0 }, item?.by.map { "by:" + $0 }].compactMap(\.self)
      .filter { rule in !rules.contains { $0.text == rule.lowercased() } }
      .map { button("Mute \($0)", to: "/mutes/add", back: back, ["rule": $0]) }
    let fields: HTML = """
      <input class="wide" name="rule" required placeholder="Word, site:… or by:…" \
      aria-label="What to mute" autocapitalize="none"><button class="primary">Mute</button>
      """
    let rows = rules.map { rule -> HTML in
      #"<li><span>\#(rule.text)</span><span class="label">\#(rule.kind)</span>\#(button("Unmute", to: "/mutes/remove", ["rule": rule.text]))</li>"#
    }
    let content: HTML = """
      <h1>Mutes</h1><p class="lead">Muted words, sites and authors are kept out of lists, searches and threads.</p>\
      \(subject)\(if: back != nil, #"<div class="line">\#(suggestions)\#(leave)</div>"#)\
      \(form(to: "/mutes/add", style: "line", back: back, fields))\
      \(if: !mayWrite, .readOnlyHint)\(rules.isEmpty ? .emptyState("Nothing is muted.") : #"<ul class="rules">\#(rows)</ul>"# as HTML)
      """
    return View(title: "Mutes", section: .mutes, content: content)
  }
}
