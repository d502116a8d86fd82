import Basics
import HackerNews
import Platform
import SearchText

/// An item being tested against a query. Its text is folded at most once.
final class Candidate {
  let item: Item
  private(set) lazy var document = IndexDocument(wordsOf: item)
  private(set) lazy var documentWithFacets = IndexDocument(item)
  /// The terms of a story's title, without its site's; none for a comment.
  private(set) lazy var titleTerms = item.titleTerms
  /// The words that relevance goes by: a story's title, or a comment's text.
  private(set) lazy var words: (bytes: [UInt8], count: Int) = {
    let plain = item.isComment ? Markup.plainBytes(item.text ?? "") : Array((item.plainTitle ?? "").utf8)
    let folded = plain.withUnsafeBufferPointer { FoldedText(utf8: $0) }
    return (folded.bytes, folded.terms.count)
  }()

  init(_ item: Item) { self.item = item }
}

/// Decides clauses by looking at an item itself, where the index and the facts cannot.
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
    switch condition {
    case .text(let phrase):
      let needles = phrase.needles
      return { candidate in needles.allSatisfy { candidate.document.contains($0, titlesOnly: titlesOnly) } }
    case .title(let phrase):
      let needles = phrase.needles
      return { needles.allSatisfy($0.titleTerms.contains(bytes:)) }
    case .thread(let phrase):
      let needles = phrase.needles
      let storyTest = onStory { needles.allSatisfy($0.titleTerms.contains(bytes:)) }
      return { try $0.item.isComment && storyTest($0) }
    case .group(let clauses): return try Matcher(clauses, titlesOnly: titlesOnly, cache: cache).matches
    case .topLevel: return { $0.item.isTopLevel }
    case .link(let address):
      let needle = Array(" \(TermsVersion.current.facet(linkingTo: address).term) ".utf8)
      return { $0.documentWithFacets.contains(needle, titlesOnly: false) }
    case .author(let name):
      return { $0.item.by?.utf8.elementsEqual(name.utf8) { $0.lowercased == $1.lowercased } ?? false }
    case .site(let site): return onStory { $0.url.flatMap(WebAddress.init).map(site.contains) ?? false }
    case .type(.comment): return { $0.item.isComment }
    case .type(let kind): return { kind.includes($0.item) }
    case .points(let range): return onStory { range.contains($0.points) }
    case .comments(let range): return onStory { range.contains($0.commentCount) }
    case .story(let id): return { $0.item.root == id }
    case .time(let range): return { $0.item.time.map(range.contains) ?? false }
    case .among(let ids): return { ids.contains($0.item.id) }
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
    mentions { if case .text = $0 { true } else { false } }
  }
}

extension IndexDocument {
  fileprivate func contains(_ needle: [UInt8], titlesOnly: Bool) -> Bool {
    title.contains(bytes: needle) || (!titlesOnly && text.contains(bytes: needle))
  }
}

extension Item {
  fileprivate var titleTerms: [UInt8] {
    isPost && !Item.isBlank(title) ? IndexDocument.terms(of: plainTitle ?? "") : []
  }
}
