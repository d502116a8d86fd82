import Basics
import Documents
import HTTP
import Services

extension Visit {
  func topPage(listing name: String?) throws -> View {
    let subject = TopRequest.Subject(rawValue: name?.lowercased() ?? "sites")
    guard let subject else { throw Refusal(.notFound, "there is no page at \(address.path)") }
    let tabs = TopRequest.Subject.allCases.map {
      ($0.rawValue.capitalizedFirst, address.at("/top/\($0.rawValue)"), $0 == subject)
    }
    let kept = address.without(.query, .scope, .searchOrder).fields.map(HTML.hidden)
    let order = arguments.text(of: .searchOrder) == "popular" ? "points" : arguments.text(of: .searchOrder)
    var status = Response.Status.ok
    let result: HTML
    do {
      result = try table(of: subject)
    } catch {
      status = .badRequest
      result = try mistake(in: error)
    }
    let content: HTML = """
      <h1>Top \(subject.rawValue)</h1><div class="bar">\(HTML.tabs("What to count", tabs))</div>
      <form class="line" action="/top/\(subject.rawValue)"><input class="wide" name="q" value="\(arguments.text(of: .query) ?? "")" \
      placeholder="A query, or nothing for everything" aria-label="What to count among" autocapitalize="none">\
      \(HTML.select("in", label: "What to look in", chosen: arguments.text(of: .scope), [("", "Stories"), ("comments", "Comments"), ("all", "Stories and comments")]))\
      \(HTML.select("sort", label: "Order", chosen: order, [("", "By count"), ("points", "By points")]))\
      \(kept)<button class="primary">Count</button></form>\(result)
      """
    return View(title: "Top \(subject.rawValue)", section: .top, status: status, content: content)
  }

  private func table(of subject: TopRequest.Subject) throws -> HTML {
    var asked = try taking(subject.rawValue, for: TopRequest.signatures[0]).read(TopRequest.self)
    asked.limit = try pageLength(default: asked.limit)
    // The form offers both, and comments have no points.
    if try asked.matches.parsed(in: calendar).scope == .comments { asked.order = .count }
    let (page, scope) = try services.top(asked)
    let filter = [.sites: "site:", .authors: "by:"][subject] ?? ""
    let rows = page.rows.map { row -> HTML in
      let query = "\(asked.matches.text) \(filter)\(row.name)".trimmed
      let matches = address.at("/search").without(.searchOrder, .limit).with(.query, query).with(.exact)
      let points: HTML? = scope == .comments ? nil : "<td>\(row.points.grouped)</td>"
      return
        #"<tr><th class="name">\#(HTML.link(row.name, to: matches))</th><td>\#(row.count.grouped)</td>\#(points)</tr>"#
    }
    let head: HTML = "<tr><th>Name</th><th>Count</th>\(if: scope != .comments, "<th>Points</th>")</tr>"
    let more = HTML.link(
      "Show more", to: address.with(.limit, String(min(4 * asked.limit, Self.longestList))))
    let hasMore = page.notices.contains(.mayHaveMore(nextOffset: nil))
    return """
      \(notices(of: page))\(if: !rows.isEmpty, #"<div class="numbers"><table>\#(head)\#(rows)</table></div>"#)\
      \(if: hasMore, #"<p class="aside">The limit has cut this list. \#(if: asked.limit < Self.longestList, more)</p>"#)
      """
  }
}
