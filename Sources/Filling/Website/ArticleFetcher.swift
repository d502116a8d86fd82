import Archive
import Basics
import HackerNews
import PageParser
import Settings
import Sync
import Upstream

/// Saves the pages that stories link to. Anyone can submit a link, so every limit here is a defence.
package final class ArticleFetcher {
  private static let redirectLimit = 5
  private static let sizeLimit = 5_000_000
  private static let secondsLimit = 20.0
  private static let requestsToAHost = 2
  /// Bounds the memory that pages on their way can take.
  private static let pagesAtATime = 16

  private let session: SyncSession
  private var openCount = 0
  private var silentHosts: Set<String> = []
  private var hasHeardReply = false
  /// What came of each story's link in this run.
  package private(set) var outcomes: [(id: Int, status: Article.Status, reason: String?)] = []

  package init(session: SyncSession) { self.session = session }

  /// Fetches up to `limit` pages, in the order given. Without `refreshing`, only a page that is new or has failed is fetched.
  package func fetch(_ stories: [Item], refreshing: Bool, limit: Int) throws {
    let known = try stories.map { try session.writer.article($0.id)?.status }
    let due =
      zip(stories, known).filter { refreshing || $1 == nil }
      + zip(stories, known).filter { !refreshing && $1 == .failed }
    let links = due.compactMap { story, _ in story.articleAddress.map { (id: story.id, address: $0) } }
      .prefix(limit)
    session.beginPhase("Articles", unit: "pages") { [self] in (outcomes.count, links.count) }
    for (id, address) in links {
      try session.wait { openCount < Self.pagesAtATime }
      try requireDirectRoute(to: address)
      openCount += 1
      request(
        address, for: id, redirects: 0, seconds: min(Self.secondsLimit, session.settings.seconds(.timeout)))
      if !hasHeardReply, silentHosts.count >= 2 * Self.pagesAtATime { break }
    }
    try session.wait { openCount == 0 }
    if !hasHeardReply, silentHosts.count >= 3 {
      session.noteFailure("no site answered; is the network down?")
    }
  }

  /// Private addresses can be told only on a direct connection, which a user with a proxy does not want.
  private func requireDirectRoute(to address: WebAddress) throws {
    guard !session.settings.isOn(.articlesAllowPrivate),
      let variable = ProxySettings(environment: session.settings.environment).variable(for: address)
    else { return }
    throw Failure(
      "\(variable) is set, and through a proxy a link cannot be kept from leading to a private address, so "
        + "articles were not fetched. To use the proxy all the same, add --articles-allow-private true")
  }

  /// Redirects are followed here rather than by libcurl, so that each counts against its own host.
  private func request(_ address: WebAddress, for id: Int, redirects: Int, seconds: Double) {
    var service = Service(name: address.host, concurrency: Self.requestsToAHost, timeout: Self.secondsLimit)
    service.attempts = 1
    service.sizeLimit = Self.sizeLimit
    service.followsRedirects = false
    service.allowsPrivateAddresses = session.settings.isOn(.articlesAllowPrivate)
    var request = RemoteRequest(service: service, url: address.text) { $0 }
    request.timeout = seconds
    session.client.send(request) { [self] result in
      var article = Article(id: id, status: .failed, fetched: session.now, url: address.text)
      switch result {
      case .failure(let failure) where failure.contentType?.lowercased().hasPrefix("application/pdf") == true:
        article = Article(id: id, pdfAt: address.text, fetched: session.now)
      case .failure(let failure):
        if failure.kind == .transient { silentHosts.insert(address.host) }
        article.give(.failed, failure.description)
      case .success(let reply):
        hasHeardReply = true
        if let location = reply.redirect
          ?? (reply.status == 200 ? MetaRefresh.target(of: reply.body, at: address)?.text : nil)
        {
          let target = WebAddress(location)
          if let target, redirects < Self.redirectLimit, seconds > reply.seconds {
            try requireDirectRoute(to: target)
            return self.request(target, for: id, redirects: redirects + 1, seconds: seconds - reply.seconds)
          }
          article.give(
            .failed,
            target == nil ? "it redirects to something other than http or https" : "it has too many redirects"
          )
        } else if reply.status == 200 {
          article = Article(
            id: id, page: reply.body, contentType: reply.contentType, url: address.text, fetched: session.now)
        } else {
          article.give(
            reply.status == 402 ? .paywall : .failed,
            reply.status == 402 ? "it is behind a paywall" : "HTTP \(reply.status)")
        }
      }
      try finish(article)
    }
  }

  private func finish(_ fetched: Article) throws {
    var article = fetched
    // A page that has gone often still answers, with a few lines of apology or a parked domain's.
    if article.status == .saved, let old = try session.writer.article(article.id),
      article.plainText.utf8.count * 3 < old.plainText.utf8.count
    {
      article.give(.failed, "the page has lost most of its text")
    }
    let isStored = try session.writer.store(article)
    outcomes.append(
      (article.id, article.status, article.reason.map { $0 + (isStored ? "" : "; the earlier copy is kept") })
    )
    openCount -= 1
  }
}

extension Item {
  /// The story's link, unless it has none or that leads back to an item.
  package var articleAddress: WebAddress? {
    url.flatMap { Item.linkedId(in: $0) == nil ? WebAddress($0) : nil }
  }
}
