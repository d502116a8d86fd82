import HackerNews
import SearchText

/// Something that the user should know about an answer. Each front end words it in its own way.
package enum Notice: Equatable, Sendable {
  /// `dayCount` of these days may lack stories. All of them have those from `heldPoints` up, if that is set.
  case missingStories(days: ClosedRange<Day>, dayCount: Int, heldPoints: Int?)
  /// On so many days, the points are those that a dump saw just after posting.
  case unsettledPoints(dayCount: Int)
  case lastSyncIsOld(seconds: Int)
  /// Too little of a search's period is archived for the answer to be whole. Without `days`, it is all time.
  case thinCoverage(days: ClosedRange<Day>?, covered: Int, of: Int, storiesOnly: Bool)
  /// The archive has only so many, and much of the site's are missing.
  case fewComments(count: Int)
  case onlySavedArticlesSearched
  case searchedThreadIsPartial(id: Int)
  case threadLacksComments(id: Int)
  case replyOrderIsGuessed(id: Int)
  case feedNotFetched(Feed)
  case frontPagesNotFetched(days: ClosedRange<Day>, dayCount: Int)
  case listedStoriesNotArchived(count: Int)
  case profileNotArchived(name: String, hasItems: Bool)
  /// Bookmarks come without their items.
  case archiveUnreadable(path: String, ArchiveTrouble)

  case noStories(days: ClosedRange<Day>?, minPoints: Int, unreadOnly: Bool)
  case noUnreadComments
  case caughtUp(minPoints: Int)
  case noMatches
  case nothingRelated
  case noAnswers
  /// The answers go by the question's other words.
  case noCommentHas(words: [String])
  /// The first hit is the item whose id the query is.
  case itemLeads(id: Int)
  /// Not all of an older archive's threads have been counted yet.
  case topicsAreMissing
  /// Its query is not one that this release understands.
  case watchIsUnreadable(name: String)
  /// Only loose hits follow.
  case noExactMatches
  /// The hits are those of `shown`.
  case respelled(typed: String, shown: String)
  /// So many comments match, or with `isLowerBound` at least so many, and far fewer stories or none.
  case commentsMatch(count: Int, isLowerBound: Bool, besideStories: Bool)
  /// The first hits have the words in another form.
  case strongerStoriesLead(count: Int)
  case foreignSyntax(SyntaxHint)
  /// The query has a condition that nothing in the searched scope can pass.
  case needsOtherScope(SearchScope)
  /// The index is an older release's, which tells some spellings of one link apart.
  case indexIsOutdated
  case approximateHits
  case meaningUnavailable(reason: String)
  /// As many loose hits as are ever given unasked follow the exact ones.
  case moreLooseHits
  case onlyNewestRanked(count: Int)
  /// The limit was reached. The rest starts at `nextOffset`, where the request has offsets.
  case mayHaveMore(nextOffset: Int?)
  /// Some day has more stories than so many.
  case onlyTopOfEachDay(Int)

  package enum ArchiveTrouble: Sendable {
    case missing, damaged, unrecognised
  }

  package var remedy: Remedy? {
    switch self {
    case .missingStories(let days, _, _): .syncDays(days, storiesOnly: true)
    case .thinCoverage(let days, _, _, let storiesOnly): .syncDays(days, storiesOnly: storiesOnly)
    case .fewComments: .syncDays(nil, storiesOnly: false)
    case .feedNotFetched(.active): .syncActiveFeed
    case .unsettledPoints, .lastSyncIsOld, .listedStoriesNotArchived, .feedNotFetched: .sync
    case .onlySavedArticlesSearched: .syncArticles(of: nil)
    case .searchedThreadIsPartial(let id), .threadLacksComments(let id), .replyOrderIsGuessed(let id):
      .syncThread(id)
    case .frontPagesNotFetched(let days, _): .syncFrontPages(days)
    case .profileNotArchived(let name, _): .syncMember(name)
    case .indexIsOutdated, .topicsAreMissing: .reindex
    default: nil
    }
  }
}

/// The command that would mend what a notice or an error is about.
package enum Remedy: Equatable, Sendable {
  case sync
  case syncThread(Int)
  /// Without days, it is the whole site.
  case syncDays(ClosedRange<Day>?, storiesOnly: Bool)
  case syncMember(String)
  case syncArticles(of: Int?)
  case syncActiveFeed
  case syncFrontPages(ClosedRange<Day>)
  case reindex

  package var command: String {
    (["hnarchive", self == .reindex ? "reindex" : "sync"] + arguments).joined(separator: " ")
  }

  private var arguments: [String] {
    switch self {
    case .sync, .reindex: []
    case .syncThread(let id): [String(id)]
    case .syncDays(let days, let storiesOnly):
      [days.map { "--day \($0.spelled)" } ?? "--all"] + (storiesOnly ? ["--stories-only"] : [])
    case .syncMember(let name): ["--user", name]
    case .syncArticles(let id): [id.map { "--articles \($0)" } ?? "--articles"]
    case .syncActiveFeed: ["--active"]
    case .syncFrontPages(let days): ["--front", days.spelled]
    }
  }
}

/// Why a request is about to take long.
package enum Delay: Sendable {
  case waitingForWriter, upgradingArchive, rebuildingIndex
}

/// What long work has to say on its way.
package enum Remark: Sendable {
  case hint(String)
  case warning(String)
}
