import Account
import HackerNews
import Sync
import Website

extension Services {
  /// The work of reading the website's lists; nil if none is asked for.
  func websiteWork(for request: SyncRequest, into listed: ListedBookmarks) throws -> (
    (SyncSession) throws -> Void
  )? {
    if request.wantsUpvoted {
      let member = try Member(settings: settings)
      return { session in
        session.isRecorded = false
        var sync = try UpvotedSync(of: member, session: session, keeper: listed, limit: request.limit)
        try sync.run()
      }
    }
    let days = try request.frontPageDays.map(frontPageDays)
    guard request.wantsActive || days != nil || request.favoritesOf != nil else { return nil }
    return { session in
      session.isRecorded = false
      let lists = try SiteLists(session: session, limit: request.limit)
      if request.wantsActive { try lists.fetchActive() }
      if let days { try lists.fetchFrontPages(of: days) }
      guard let name = request.favoritesOf else { return }
      var date = session.now
      try lists.fetchFavorites(of: name) { try listed.bookmark($0, tags: [], from: &date) }
    }
  }
}

/// Bookmarks what one of the website's lists has, and counts that.
final class ListedBookmarks: UpvoteKeeper {
  private let services: Services
  private(set) var counts = (found: 0, bookmarked: 0)

  init(services: Services) { self.services = services }

  func place(inList list: String) throws -> String? { try services.recall(.place(inList: list)) }

  func save(place: String, inList list: String) throws {
    try services.remember(place, as: .place(inList: list))
  }

  func lacking(tag: String, among ids: [Int]) throws -> [Int] {
    try services.withState { state in
      try ids.filter { try !state.wasRemoved($0) && state.bookmark($0)?.tags.contains(tag) != true }
    }
  }

  func bookmark(_ ids: [Int], tags: [String], from date: inout Int) throws {
    let bookmarks = ids.enumerated().map { [date] in Bookmark(id: $1, created: max(0, date - $0), tags: tags)
    }
    counts.bookmarked += try services.adopt(bookmarks, revivingRemoved: false)
    counts.found += ids.count
    date -= ids.count
  }
}
