import Basics
import HackerNews
import JSON
import SearchText

package struct RelatedRequest: ServiceRequest {
  fileprivate static let standardOfEachKind = 30

  package static let fields: [Field<Self>] = [
    Field(\.id, .id),
    Field(
      \.limit,
      .limit.explained("List at most N in all (default: \(standardOfEachKind) of each kind); 0 lists all")),
    Field(.noMute),
  ]

  /// A comment stands for its story.
  package var id = 0
  package var limit: Int?

  package init() {}
}

/// An item that has to do with a story.
package struct RelatedItem: Sendable {
  package enum Relation: String, CaseIterable, Sendable {
    case sameLink = "same_link"
    case mention, similar

    package var heading: String {
      switch self {
      case .sameLink: "Other submissions of the link"
      case .mention: "Comments that link to it"
      case .similar: "Similar stories"
      }
    }
  }

  package let hit: Hit
  package let relation: Relation
}

/// What there is to know about a story's relations without a search for similar ones.
package struct RelatedCounts: Sendable {
  package let submissions: Int
  /// The other submission with the most points.
  package let best: Item?
  package let mentions: Int
}

extension Services {
  private static let similarLimit = 10
  private static let wordsForSimilar = 5

  /// Other submissions by points, mentions newest first, and similar stories by fit.
  package func related(_ request: RelatedRequest) throws(ServiceError) -> (
    story: Item, page: Page<RelatedItem>
  ) {
    let story = try story(of: try item(request.id))
    var page = try related(to: story, limitForEach: request.limit ?? RelatedRequest.standardOfEachKind)
    page.cut(at: request.limit ?? .max)
    return (story, page)
  }

  private func related(to story: Item, limitForEach limit: Int) throws(ServiceError) -> Page<RelatedItem> {
    try withSearcher { searcher in
      var page = Page<RelatedItem>()
      var troubles: [Notice] = []
      var listed: Set = [story.id]
      for relation in RelatedItem.Relation.allCases {
        let topics = try relation == .similar ? searcher.reader.topics(of: story.id) : []
        guard var request = Self.request(for: relation, to: story, topics: topics) else { continue }
        let room = relation == .similar ? min(limit, Self.similarLimit) : limit
        request.limit = min(room, .max / 2) + listed.count + 1
        let found = try searcher.search(request)
        let unlisted = found.ids.filter { !listed.contains($0) }
        let highlighter = Highlighter(request.query)
        page.rows += try searcher.reader.entries(unlisted.prefix(room)).map {
          var hit = try searcher.reader.hit(for: $0, in: request.scope, highlighter)
          hit.discussedWords = found.discussedWords[$0.item.id]?.filter { !topics.contains($0) } ?? []
          return RelatedItem(hit: hit, relation: relation)
        }
        page.mutedCount += found.mutedIds.subtracting(listed).count
        if unlisted.count > room, relation != .similar { page.notices = [.mayHaveMore(nextOffset: nil)] }
        if let reason = found.meaningTrouble { troubles.append(.meaningUnavailable(reason: reason)) }
        // A submission beyond the limit is no more a similar story than those within it.
        request.limit = .max
        if relation == .sameLink { listed.formUnion(try searcher.search(request).ids + found.mutedIds) }
      }
      if page.rows.isEmpty { page.notices = [.nothingRelated] }
      page.notices += troubles
      if try !searcher.reader.hasTerms(.canonicalLinks) { page.notices.append(.indexIsOutdated) }
      return page
    }
  }

  /// Nil if there is nothing, or if there is no index to ask without waiting for one.
  package func relatedCounts(of story: Item) throws(ServiceError) -> RelatedCounts? {
    guard story.isPost, try read({ try $0.canSearch }) else { return nil }
    return try withSearcher { searcher in
      var sameLink = Self.request(for: .sameLink, to: story)
      sameLink?.limit = .max
      let others = try sameLink.map(searcher.search)?.ids.filter { $0 != story.id } ?? []
      let mentions = try Self.request(for: .mention, to: story).map { try searcher.count($0) }?.shown ?? 0
      guard !others.isEmpty || mentions > 0 else { return nil }
      return RelatedCounts(
        submissions: others.count, best: try others.first.flatMap(searcher.reader.item), mentions: mentions)
    }
  }

  private static func request(for relation: RelatedItem.Relation, to story: Item, topics: [String] = [])
    -> ParsedSearch?
  {
    func linking(to links: [String?], in scope: SearchScope) -> ParsedSearch? {
      let terms = links.compactMap { $0.flatMap(WebAddress.init) }.map { Query.Term(.link($0)) }
      return terms.isEmpty ? nil : ParsedSearch(Query(clauses: [Query.Clause(terms)]), scope: scope)
    }
    switch relation {
    case .sameLink: return linking(to: [story.url], in: .stories)
    case .mention:
      var request = linking(to: [story.discussionURL, story.url], in: .comments)
      request?.query.clauses.append(Query.Clause([Query.Term(.story(story.id), isNegated: true)]))
      return request
    case .similar:
      let words = FoldedText(story.plainTitle ?? "").words
      let subject = words[safe: 1] == "hn" ? words.dropFirst(2) : words[...]
      // A title that says little is made up for by what the comments are about.
      let stemmer = Stemmer()
      let telling = Set(subject.filter { !StopWords.contains($0) }.map(stemmer.stem))
      let added = topics.filter { !telling.contains($0) }.prefix(max(0, wordsForSimilar - telling.count))
      let clauses = (subject.prefix(20) + added).map {
        Query.Clause([Query.Term(.text(Phrase(words: [$0])))], isBare: true)
      }
      var request = ParsedSearch(Query(clauses: clauses), scope: .stories)
      request.matching = .similar
      return clauses.isEmpty ? nil : request
    }
  }
}

extension RelatedItem: JSONRow {
  package var entry: Entry { hit.entry }

  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = hit.json(calendar: calendar)
    object.add("relation", relation.rawValue)
    return object
  }
}
