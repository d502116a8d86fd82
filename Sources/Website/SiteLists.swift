import Archive
import Basics
import HackerNews
import Settings
import Sync
import Upstream
import WebPage

/// Reads the lists that only the website has, and gets their items from the API.
package final class SiteLists {
  /// More than any real list has, so that "More" links that never end do.
  private static let pageLimit = 500

  private let session: SyncSession
  private let service: Service
  private let limit: Int
  private var pagesRead = 0

  /// Each list is read until it has `limit` ids.
  package init(session: SyncSession, limit: Int) {
    self.session = session
    self.limit = limit
    var service = Service(name: "the website", concurrency: 1, timeout: session.settings.seconds(.timeout))
    (service.spacing, service.attempts, service.sizeLimit) = (
      session.settings.seconds(.siteDelay), 3, 5_000_000
    )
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
    session.beginPhase("The website, \(Int(service.spacing)) seconds apart", unit: "pages") { [self] in
      (pagesRead, nil)
    }
    var (ids, seen) = ([Int](), Set<Int>())
    var visited: Set<String> = []
    var next = WebAddress(session.settings.url(.siteURL) + "/" + path)
    while let address = next, ids.count < limit {
      guard visited.insert(address.text).inserted, visited.count <= Self.pageLimit else {
        throw Failure("the website's \"More\" links under /\(path) never end; the list was not stored")
      }
      let page = try fetch(address)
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

  private func fetch(_ address: WebAddress) throws -> ListPage {
    let request = Request(service: service, url: address.text) { reply in
      // Asking again would only make a ban last longer.
      if [403, 429, 503].contains(reply.status) {
        throw RequestFailure(.refused, "it turns away too many requests, with HTTP \(reply.status)")
      }
      guard reply.status == 200 else {
        throw RequestFailure(reply.status < 500 ? .refused : .transient, "HTTP \(reply.status)")
      }
      return Charset.decode(reply.body, contentType: reply.contentType)
    }
    let page = try ListPage(html: try session.require(request))
    pagesRead += 1
    return page
  }
}
