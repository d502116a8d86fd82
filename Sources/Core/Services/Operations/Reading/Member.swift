import Archive
import HackerNews
import SearchText

package struct MemberRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.name, .text("id", "The member's name").asWord("a name").required),
    Field(\.scope, .scope.explained("What to list (default: all)").forTools("What to look in")),
    Field(limit: \.limit),
    Field(\.offset, .offset), Field(.full), Field(.noMute),
  ]

  package var name = ""
  package var scope = SearchScope.all
  package var shown = ShownHits()
  package var offset = 0
  package var limit = Int.max

  package init() {}
}

extension Services {
  /// A member's profile, and what they posted, newest first.
  package func member(_ request: MemberRequest) throws(ServiceError) -> (
    profile: Profile?, items: SearchResults
  ) {
    var byMember = ParsedSearch(Query(requiring: .author(request.name)), scope: request.scope, order: .recent)
    byMember.offset = request.offset
    byMember.limit = request.limit
    return try withSearcher { searcher in
      let found = try searcher.search(byMember, after: request.shown)
      let profile = try searcher.reader.profile(request.name)
      let isPart = request.scope != .all || request.offset > 0
      let hasItems = isPart || !found.ids.isEmpty || !found.mutedIds.isEmpty
      var notices: [Notice] =
        profile == nil ? [.profileNotArchived(name: request.name, hasItems: hasItems)] : []
      if found.ids.count == request.limit, !found.isKnownToBeAll {
        notices.append(.mayHaveMore(nextOffset: nil))
      }
      return (profile, try results(found, of: byMember, closing: notices, in: searcher.reader))
    }
  }
}
