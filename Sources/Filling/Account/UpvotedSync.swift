import Basics
import HackerNews
import JSON
import PageParser
import Sync
import Website

/// Where upvotes are kept as bookmarks, with how far each list has been read.
package protocol UpvoteKeeper {
  func place(inList list: String) throws -> String?
  func save(place: String, inList list: String) throws
  /// Those of the ids that are not bookmarked with the tag, and whose bookmarks the user has not removed.
  func lacking(tag: String, among ids: [Int]) throws -> [Int]
  /// The site gives no dates. A second apart, counted back from `date`, the bookmarks keep its order.
  func bookmark(_ ids: [Int], tags: [String], from date: inout Int) throws
}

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
  private let keeper: any UpvoteKeeper
  private let lists: SiteLists
  private var room: Int

  /// It stops after `limit` items that are not tagged yet.
  package init(of member: Member, session: SyncSession, keeper: any UpvoteKeeper, limit: Int) throws {
    self.member = member
    self.session = session
    self.keeper = keeper
    lists = try SiteLists(session: session, limit: .max, cookie: member.cookie.header)
    room = limit
  }

  package mutating func run() throws {
    for list in ["upvoted?id=\(member.name)", "upvoted?id=\(member.name)&comments=t"] {
      var place = Place(stored: try keeper.place(inList: list))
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
      let untagged = try keeper.lacking(tag: Self.tag, among: unknown)
      // A known item that was voted for again may have moved up, above new ones.
      let hasMetKnown = unknown.count < ids.count && untagged.last != ids.last
      let taken = Array(untagged.prefix(room))
      try keeper.bookmark(taken, tags: [Self.tag], from: &place.date)
      room -= taken.count
      let isWhole = taken.count == untagged.count
      next = !isWhole ? path : hasMetKnown ? nil : more
      place.next = next
      if next == nil { place.known = place.newest }
      try keeper.save(place: place.stored, inList: list)
      try session.fetchMissing(unknown)
    }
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
        try keeper.save(place: restart.stored, inList: list)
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
