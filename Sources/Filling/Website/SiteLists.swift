import Archive
import Basics
import HackerNews
import PageParser
import Platform
import Settings
import Sync
import Upstream

/// Reads the lists that only the website has, and gets their items from the API.
package final class SiteLists {
  /// More than any real list has, so that "More" links that never end do.
  private static let pageLimit = 500

  private let session: SyncSession
  private let service: Service
  private let limit: Int
  private let turn: FileLock
  private var pagesRead = 0

  /// Each list is read until it has `limit` ids. With a `cookie`, no redirect is followed.
  package init(session: SyncSession, limit: Int, cookie: String? = nil) throws {
    self.session = session
    self.limit = limit
    guard let turn = try session.writer.location.takeTurn(at: .readingWebsite) else {
      throw Failure(
        "another sync is reading the website, which asks for one request at a time", kind: .tryLater)
    }
    self.turn = turn
    var service = Service(name: "the website", concurrency: 1, timeout: session.settings.seconds(.timeout))
    service.spacing = session.settings.seconds(.siteDelay)
    service.attempts = 3
    service.secrets = cookie.map(Service.Secrets.init)
    service.sizeLimit = 5_000_000
    // Asking again would only make a ban last longer.
    service.throttleLimit = 0
    if let asked = try session.writer.value(of: .websiteAsked), asked <= session.settings.nowMilliseconds {
      service.firstDelay = max(0, service.spacing - Double(session.settings.nowMilliseconds - asked) / 1000)
    }
    self.service = service
  }

  package func fetchActive() throws {
    let ids = try read("active")
    try session.writer.transaction {
      try session.writer.recordSnapshot(of: .active, ids: ids, at: session.now)
    }
    try session.fetchMissing(ids)
  }

  package func fetchFrontPages(of days: ClosedRange<Day>) throws {
    for day in days.reversed() {
      let ids = try read("front?day=\(day)")
      try session.writer.recordFrontPage(of: day, ids: ids, at: session.now)
      try session.fetchMissing(ids)
    }
  }

  /// Hands over each page of favourite stories, then of favourite comments, as it is read.
  package func fetchFavorites(of name: String, onPage: ([Int]) throws -> Void) throws {
    let path = "favorites?id=" + name.percentEncoded()
    try session.fetchMissing(try read(path, onPage: onPage) + read(path + "&comments=t", onPage: onPage))
  }

  /// A whole list, or an error.
  private func read(_ path: String, onPage: ([Int]) throws -> Void = { _ in }) throws -> [Int] {
    var ids: [Int] = []
    var seen: Set<Int> = []
    var visited: Set<String> = []
    var next = WebAddress(session.settings.url(.siteURL) + "/" + path)
    while let address = next, ids.count < limit {
      guard visited.insert(address.text).inserted, visited.count <= Self.pageLimit else {
        throw Failure("the website's \"More\" links under /\(path) never end; the list was not stored")
      }
      let page = try list(in: try html(at: address.text))
      let new = page.ids.filter { seen.insert($0).inserted }.prefix(limit - ids.count)
      try onPage(Array(new))
      ids += new
      next = try page.more.map { link in
        guard let target = address.resolving(link), target.resolving("/") == address.resolving("/") else {
          throw Failure("the website's \"More\" link leads away from it, to \(link.prefix(100))")
        }
        return target
      }
    }
    return ids
  }

  /// One page, when its turn has come.
  package func html(at url: String) throws -> String {
    session.beginPhase("The website, \(Int(service.spacing)) seconds apart", unit: "pages") { [self] in
      (pagesRead, nil)
    }
    let request = RemoteRequest(service: service, url: url) { reply in
      if [403, 429, 503].contains(reply.status) {
        throw RequestFailure(.throttled, "it turns away too many requests, with HTTP \(reply.status)")
      }
      // The site sends whoever it does not know to its login page.
      if reply.redirect.flatMap(WebAddress.init)?.path == "/login" {
        throw RequestFailure(.refused, "it asks for a login; 'hnarchive login' gets a new cookie")
      }
      guard reply.status == 200 else {
        throw RequestFailure(reply.status < 500 ? .refused : .transient, "HTTP \(reply.status)")
      }
      return Charset.decode(reply.body, contentType: reply.contentType)
    }
    // However the request ends, the next run keeps its distance from it.
    defer { try? session.writer.set(.websiteAsked, to: session.settings.nowMilliseconds) }
    defer { pagesRead += 1 }
    return try session.require(request)
  }

  /// An apology in a list's place keeps later runs away for a while.
  package func list(in html: String) throws -> ListPage {
    do {
      return try ListPage(html: html)
    } catch  where error.kind == .tryLater {
      try session.backoffs.note(.turnedAway(retryAfter: nil), of: service, now: session.now)
      throw error
    }
  }
}
