import Documents

extension Visit {
  /// With an id, it offers that item's site and author.
  func mutesPage() throws -> View {
    let rules = try services.mutes()
    let item = try arguments[.id].map(services.item)
    let suggestions = [item?.site.map { "site:" + $0 }, item?.by.map { "by:" + $0 }].compactMap(\.self)
      .filter { rule in !rules.contains { $0.text == rule.lowercased() } }
      .map { button("Mute \($0)", to: "/mutes/add", ["rule": $0]) }
    let fields: HTML = """
      <input class="wide" name="rule" required placeholder="Word, site:… or by:…" \
      aria-label="What to mute" autocapitalize="none"><button class="primary">Mute</button>
      """
    let rows = rules.map { rule -> HTML in
      #"<li><span>\#(rule.text)</span><span class="label">\#(rule.kind)</span>\#(button("Unmute", to: "/mutes/remove", ["rule": rule.text]))</li>"#
    }
    let content: HTML = """
      <h1>Mutes</h1><p class="lead">Muted words, sites and authors are kept out of lists, searches and threads.</p>\
      \(if: !suggestions.isEmpty, #"<div class="line">\#(suggestions)</div>"#)\(form(to: "/mutes/add", style: "line", fields))\
      \(if: !mayWrite, .readOnlyHint)\(rules.isEmpty ? .emptyState("Nothing is muted.") : #"<ul class="rules">\#(rows)</ul>"# as HTML)
      """
    return View(title: "Mutes", section: .mutes, content: content)
  }
}
