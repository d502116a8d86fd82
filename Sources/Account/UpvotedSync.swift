import Basics
import HackerNews
import JSON
import Services
import Sync
import WebPage
import Website

/// Bookmarks the member's upvoted stories and comments, newest first, a page at a time.
package struct UpvotedSync {
  /// How far one of the two lists has been read. It is kept with the bookmarks, after each page.
  private struct Place {
    /// The first page's ids, as of the last walk that came to its end. The next one ends on meeting them.
    var known: [Int] = []
    /// Of a walk that is under way: its first page's ids, its next page, and the date for its next bookmark.
    var newest: [Int] = []
    var next: String?
    var date = 0

    init(stored: String?) {
      guard let json = try? JSONValue(parsing: stored ?? "") else { return }
      known = json["known"]?.itemIds ?? []
      newest = json["newest"]?.itemIds ?? []
      next = json["next"]?.string
      date = json["date"]?.integer ?? 0
    }

    var stored: String {
      (["known": known, "newest": newest, "next": next, "date": date] as JSONObject).jsonText
    }
  }

  private static let tag = "upvoted"

  private let member: Member
  private let session: SyncSession
  private let services: Services
  private let lists: SiteLists
  private let onPage: (_ found: Int, _ added: Int) -> Void
  private var room: Int

  /// It stops after `limit` items that are not tagged yet.
  package init(
    of member: Member, session: SyncSession, services: Services, limit: Int,
    onPage: @escaping (Int, Int) -> Void
  ) throws {
    self.member = member
    self.session = session
    self.services = services
    self.onPage = onPage
    lists = try SiteLists(session: session, limit: .max, cookie: member.cookie.header)
    room = limit
  }

  package mutating func run() throws {
    for list in ["upvoted?id=\(member.name)", "upvoted?id=\(member.name)&comments=t"] {
      var place = Place(stored: try services.recall(.place(inList: list)))
      if session.isRefreshing { place.known = [] }
      let wasUnderWay = place.next != nil
      try walk(list, from: &place)
      // What was upvoted since the interrupted walk began is above its first page.
      if wasUnderWay, place.next == nil { try walk(list, from: &place) }
    }
  }

  private mutating func walk(_ list: String, from place: inout Place) throws {
    var visited: Set<String> = []
    var next: String? = place.next ?? list
    while let path = next, room > 0 {
      guard visited.insert(path).inserted else {
        throw Failure("the website's \"More\" links under /\(list) never end")
      }
      let (ids, more) = try read(path, of: list, place: place)
      if place.next == nil { (place.newest, place.date) = (ids, session.now) }
      let unknown = ids.filter { !place.known.contains($0) }
      let untagged = try untagged(among: unknown)
      // A known item that was voted for again may have moved up, above new ones.
      let hasMetKnown = unknown.count < ids.count && untagged.last != ids.last
      let isWhole = try bookmark(untagged, from: &place.date)
      next = !isWhole ? path : hasMetKnown ? nil : more
      place.next = next
      if next == nil { place.known = place.newest }
      try services.remember(place.stored, as: .place(inList: list))
      try session.fetchMissing(unknown)
    }
  }

  private func untagged(among ids: [Int]) throws -> [Int] {
    try services.neverRemoved(among: ids).filter {
      try services.bookmark($0)?.tags.contains(Self.tag) != true
    }
  }

  /// Returns false if there was no room for them all. The site gives no dates; a second apart, they keep its order.
  private mutating func bookmark(_ untagged: [Int], from date: inout Int) throws -> Bool {
    let taken = untagged.prefix(room)
    let bookmarks = taken.enumerated().map { [date] in
      Bookmark(id: $1, created: max(0, date - $0), tags: [Self.tag])
    }
    onPage(taken.count, try services.adopt(bookmarks, revivingRemoved: false))
    date -= taken.count
    room -= taken.count
    return taken.count == untagged.count
  }

  private func read(_ path: String, of list: String, place: Place) throws -> (ids: [Int], more: String?) {
    let client = member.client
    let html = try lists.html(at: client.address.url(of: path))
    return try client.reporting(at: list) {
      let page = try SitePage(html: html)
      if page.isSignedOut || (page.isBare && page.says("Can't display that")) { throw SiteTrouble.signedOut }
      if page.isBare, page.says("Unknown or expired link") {
        var restart = place
        restart.next = nil
        try services.remember(restart.stored, as: .place(inList: list))
        throw Failure(
          "the site's link to the next page has expired; the next run starts at the top", kind: .tryLater)
      }
      guard client.isOurs(page) || page.isApology else { throw client.unrecognised(page) }
      if page.isBare, !page.isApology { return ([], nil) }
      let listed = try lists.list(in: html)
      guard let link = listed.more else { return (listed.ids, nil) }
      let more = link.hasPrefix("?") ? "upvoted" + link : client.address.path(of: link)
      // Any other link of the site's could act in the member's name.
      guard let more, SiteLink(more).page == "upvoted" else {
        throw SiteTrouble.unrecognised(saying: "an odd \"More\" link")
      }
      return (listed.ids, more)
    }
  }
}
