import Basics
import HackerNews
import Import
import JSON
import PageParser
import SearchText
import TerminalText

/// The code that reads untrusted bytes, with what must hold for any input.
package enum FuzzTarget: String, CaseIterable, Sendable {
  case query, folding, markup, dump, bookmarks, page

  private static let calendar = LocalCalendar(now: 1_714_600_000)

  /// Says what went wrong; nil if nothing did.
  package func violation(by bytes: [UInt8]) -> String? {
    let text = String(bytes: bytes)
    switch self {
    case .query: return Self.checkQuery(text)
    case .folding: return Self.checkFolding(text)
    case .markup: return Self.checkMarkup(text)
    case .dump: return Self.checkDump(bytes)
    case .bookmarks: return Self.checkBookmarks(bytes)
    case .page: return Self.checkPage(bytes)
    }
  }

  private static func checkQuery(_ text: String) -> String? {
    _ = try? Query(parsing: text, calendar: calendar)
    do {
      let query = try Query(parsing: text, calendar: calendar, isUnfinished: true)
      _ = Highlighter(query).ranges(in: text)
      _ = SyntaxHint.all(in: text)
      _ = try? MuteRule(parsing: text)
      return query.clauses.contains { $0.mentions(hasUnsafeTerm) } ? "a word is not one FTS5 term" : nil
    } catch {
      return error.description.hasPrefix("the query") ? nil : "a half-typed query was refused: \(error)"
    }
  }

  private static func hasUnsafeTerm(_ condition: Query.Condition) -> Bool {
    let terms: [String] =
      switch condition {
      case .text(let phrase), .title(let phrase), .thread(let phrase): phrase.words
      case .site(let site): (site.domains.map(Facet.site) + Facet.paths(site.segments)).map(\.term)
      case .link(let address): [TermsVersion.current.facet(linkingTo: address).term]
      default: []
      }
    return !terms.allSatisfy(isSafeTerm)
  }

  private static func checkFolding(_ text: String) -> String? {
    guard FoldedText(text).words.allSatisfy(isSafeTerm) else { return "a word is not one FTS5 term" }
    var item = Item(id: 1)
    (item.type, item.title, item.url, item.by, item.text) = ("story", text, "https://" + text, text, text)
    let document = IndexDocument(item, prefixes: true)
    let terms = (document.title + document.text).split(separator: 32).map { String(bytes: $0) }
    return terms.allSatisfy(isSafeTerm) ? nil : "an indexed term is not one FTS5 term"
  }

  private static func checkMarkup(_ html: String) -> String? {
    var item = Item(id: 1)
    (item.type, item.text) = ("comment", html)
    var theme = Theme(calendar: calendar)
    theme.highlighter = Highlighter((try? Query(parsing: "a* OR p", calendar: calendar)) ?? Query())
    _ = theme.highlighter.snippet(of: item)
    var prose = ProseLayout(theme: theme, width: 12)
    prose.fitsScreen = true
    for line in prose.lines(html: html) {
      if line.text.unicodeScalars.contains(where: { $0.properties.generalCategory == .control }) {
        return "a control character reached a line"
      }
    }
    return nil
  }

  private static func checkDump(_ bytes: [UInt8]) -> String? {
    var violation: String?
    _ = try? DumpReader.read(try ByteSource(name: "input", bytes: bytes), options: DumpOptions()) { record in
      guard case .item(var item) = record else { return }
      (item.story, item.type) = (nil, item.type?.nonEmpty)
      if (try? JSONValue(parsing: item.firebaseJSON.jsonBytes)).flatMap(Item.init(firebase:)) != item {
        violation = "item \(item.id) does not survive export and import"
      }
    }
    return violation
  }

  private static func checkBookmarks(_ bytes: [UInt8]) -> String? {
    _ = try? StateFile.read(try ByteSource(name: "input", bytes: bytes))
    let bookmarks =
      (try? BookmarkFile(reading: try ByteSource(name: "input", bytes: bytes), now: 1))?.bookmarks ?? []
    let isValid = bookmarks.allSatisfy {
      Item.validIds.contains($0.id) && Item.validTimes.contains($0.created)
    }
    return isValid ? nil : "a bookmark has an impossible id or date"
  }

  private static func checkPage(_ bytes: [UInt8]) -> String? {
    _ = try? ListPage(html: String(bytes: bytes))
    let article = Article(id: 1, page: bytes, contentType: nil, url: "https://a.example/b/c", fetched: 1)
    guard article.blocks.flatMap(\.runs).compactMap(\.link).allSatisfy({ WebAddress($0) != nil }) else {
      return "a link is not to a web page"
    }
    let restored = (try? JSONValue(parsing: article.blocks.jsonBytes))?.elements?.compactMap(
      Block.init(json:))
    return restored == article.blocks ? nil : "the blocks do not survive being stored"
  }

  /// Whether FTS5's tokenizer, as the index sets it up, keeps the term whole.
  private static func isSafeTerm(_ term: String) -> Bool {
    !term.isEmpty
      && term.utf8.allSatisfy {
        $0 >= 0x80 || "+#&.:*".utf8.contains($0) || ($0.isAlphanumeric && $0 == $0.lowercased)
      }
  }
}
