import Basics
import HackerNews
import Platform
import SearchText

/// An item being tested against a query. Its text is folded at most once.
final class Candidate {
  let item: Item
  private(set) lazy var document = IndexDocument(item)
  /// The words that relevance goes by: a story's title, or a comment's text.
  private(set) lazy var words: (bytes: [UInt8], count: Int) = {
    let plain = item.isComment ? Markup.plainBytes(item.text ?? "") : Array((item.plainTitle ?? "").utf8)
    let folded = plain.withUnsafeBufferPointer { FoldedText(utf8: $0) }
    return (folded.bytes, folded.terms.count)
  }()

  init(_ item: Item) { self.item = item }
}

/// Decides clauses by looking at an item itself. This is what a query means; the indexes only narrow
/// down which items to look at.
struct Matcher {
  private typealias Test = (Candidate) throws -> Bool

  private let clauses: [[(test: Test, isNegated: Bool)]]

  /// With `titlesOnly`, words that are looked for must be in a story's title or site.
  init(_ clauses: [Query.Clause], titlesOnly: Bool = false, cache: SearchCache) throws {
    // Clauses that need the text folded come last.
    let ordered = clauses.sorted { !$0.needsText && $1.needsText }
    self.clauses = try ordered.map { clause in
      try clause.terms.map { term in
        (
          try Self.test(term.condition, titlesOnly: titlesOnly && !term.isNegated, cache: cache),
          term.isNegated
        )
      }
    }
  }

  var isEmpty: Bool { clauses.isEmpty }

  func matches(_ candidate: Candidate) throws -> Bool {
    try clauses.allSatisfy { terms in try terms.contains { try $0.test(candidate) != $0.isNegated } }
  }

  private static func test(_ condition: Query.Condition, titlesOnly: Bool, cache: SearchCache) throws -> Test
  {
    /// A comment has no points, site or count of its own; it goes by its story's.
    func onStory(_ test: @escaping (Item) -> Bool) -> Test {
      { try ($0.item.isComment ? $0.item.story.flatMap(cache.story) : $0.item).map(test) ?? false }
    }
    func containing(_ needles: [[UInt8]], titlesOnly: Bool) -> Test {
      { candidate in
        needles.allSatisfy { needle in
          candidate.document.title.contains(bytes: needle)
            || (!titlesOnly && candidate.document.text.contains(bytes: needle))
        }
      }
    }
    switch condition {
    case .text(let phrase): return containing(phrase.needles, titlesOnly: titlesOnly)
    case .link(let address):
      return containing([Array(" \(Facet.link(address).term) ".utf8)], titlesOnly: false)
    case .author(let name):
      return { $0.item.by?.utf8.elementsEqual(name.utf8) { $0.lowercased == $1.lowercased } ?? false }
    case .site(let domain):
      return onStory { $0.url.flatMap(WebAddress.init)?.domains.contains(domain) ?? false }
    case .type(.comment): return { $0.item.isComment }
    case .type(let kind): return { kind.includes($0.item) }
    case .points(let range): return onStory { range.contains($0.points) }
    case .comments(let range): return onStory { range.contains(max(0, $0.descendants ?? 0)) }
    case .story(let id): return { $0.item.root == id }
    case .time(let range): return { $0.item.time.map(range.contains) ?? false }
    case .dead: return { $0.item.dead }
    case .never: return { _ in false }
    case .read, .bookmarked, .tag:
      let ids = try cache.markedIds(condition)
      return { ids?.contains($0.item.id) ?? false }
    }
  }
}

extension Query.Clause {
  var needsText: Bool {
    terms.contains { if case .text = $0.condition { true } else { false } }
  }
}
