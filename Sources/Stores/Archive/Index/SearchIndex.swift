import Basics
import HackerNews
import SearchText

/// One of the FTS5 tables, and how an item becomes a row of it. The raw values are the tables' names.
package enum SearchIndex: String, CaseIterable, Sendable {
  case storiesByPoints = "story_by_points"
  case storiesById = "story_by_id"
  case commentsById = "comment_by_id"
  case articlesById = "article_by_id"

  private static let idBits = 40
  package static let scores = 0...(1 << 22 - 1)

  package var holdsStories: Bool { self == .storiesByPoints || self == .storiesById }

  package func holds(_ item: Item) -> Bool {
    holdsStories ? item.isPost : self == .commentsById && item.isComment
  }

  /// Ascending rowids run from the most points, or from the newest.
  package func rowid(id: Int, score: Int?) -> Int {
    self == .storiesByPoints ? -((score ?? 0).clamped(to: Self.scores) << Self.idBits | id) : -id
  }

  package static func id(ofRowid rowid: Int) -> Int { -rowid & (1 << idBits - 1) }

  /// For a rowid of `storiesByPoints`.
  package static func points(ofRowid rowid: Int) -> Int { -rowid >> idBits }
}

/// An item's row in one index.
struct IndexRow: Equatable {
  let index: SearchIndex
  let rowid: Int
  let document: IndexDocument

  static func rows(for article: Article, version: TermsVersion) -> [IndexRow] {
    guard article.status == .saved else { return [] }
    let document = IndexDocument(article.asComment, version: version)
    return [IndexRow(index: .articlesById, rowid: -article.id, document: document)]
  }

  /// Each story index gets facets for the filter that its rowid cannot answer.
  static func rows(for item: Item, version: TermsVersion) -> [IndexRow] {
    guard item.isPost || item.isComment else { return [] }
    let document = IndexDocument(item, prefixes: true, version: version)
    func row(in index: SearchIndex, adding facets: [Facet]) -> IndexRow {
      IndexRow(
        index: index, rowid: index.rowid(id: item.id, score: item.score), document: document.adding(facets))
    }
    guard item.isPost else { return [row(in: .commentsById, adding: [])] }
    let periods = item.time.map { time in
      Facet.periodLengths.map { Facet.period(length: $0, number: Day(utc: time).number / $0) }
    }
    return [
      row(in: .storiesByPoints, adding: periods ?? []),
      row(in: .storiesById, adding: Facet.pointSteps.prefix { $0 <= item.points }.map(Facet.minPoints)),
    ]
  }
}

/// Which kind of item a scan looks at. The raw values are stored in the vocabulary.
package enum Corpus: String, CaseIterable, Sendable {
  case stories, comments

  package var newestFirst: SearchIndex { self == .stories ? .storiesById : .commentsById }
}
