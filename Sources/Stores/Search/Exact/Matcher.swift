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
  private(set) lazy var text: FoldedText = {
    let plain = item.isComment ? Markup.plainBytes(item.text ?? "") : Array((item.plainTitle ?? "").utf8)
    return plain.withUnsafeBufferPointer(FoldedText.init)
  }()

  init(_ item: Item) { self.item = item }
}

/// Decides clauses by looking at an item itself, where the index and the facts cannot.
struct Matcher {
  private let clauses: [[(test: ItemTest, isNegated: Bool)]]

  /// With `titlesOnly`, words that are looked for must be in a story's title or site.
  init(_ clauses: [Query.Clause], titlesOnly: Bool = false, cache: SearchCache) throws {
    // Clauses that need the text folded come last.
    let ordered = clauses.sorted { !$0.needsText && $1.needsText }
    self.clauses = try ordered.map { clause in
      try clause.terms.map { term in
        let test = try term.condition.kind.itemTest(titlesOnly: titlesOnly && !term.isNegated, cache: cache)
        return (test, term.isNegated)
      }
    }
  }

  var isEmpty: Bool { clauses.isEmpty }

  func matches(_ candidate: Candidate) throws -> Bool {
    try clauses.allSatisfy { terms in try terms.contains { try $0.test(candidate) != $0.isNegated } }
  }
}

extension Query.Clause {
  var needsText: Bool {
    mentions { if case .text = $0 { true } else { false } }
  }
}

extension IndexDocument {
  func contains(_ needle: [UInt8], titlesOnly: Bool) -> Bool {
    title.contains(bytes: needle) || (!titlesOnly && text.contains(bytes: needle))
  }
}

extension Item {
  fileprivate var titleTerms: [UInt8] {
    isPost && !Item.isBlank(title) ? IndexDocument.terms(of: plainTitle ?? "") : []
  }
}
