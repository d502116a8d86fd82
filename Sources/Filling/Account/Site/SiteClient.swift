import Basics
import HackerNews
import PageParser
import Platform
import Settings
import Upstream

/// Makes one request at a time to the site itself. It follows no redirect, and repeats nothing.
struct SiteClient: Sendable {
  enum Answer {
    case page(SitePage)
    /// To a path on the site.
    case redirect(String, setting: Cookie?)
  }

  private static let longestMessage = 160

  /// As quick as a person's clicks can be. The site turns away quicker requests.
  private static let longestPause = 1.0

  let address: SiteAddress
  private let pauseSeconds: Double
  private let lastAnswerTime = Locked(-Double.infinity)
  private let cookie: Cookie?
  private var service: Service

  init(settings: Settings, cookie: Cookie?) throws(Failure) {
    address = try SiteAddress(settings.url(.siteURL))
    self.cookie = cookie
    pauseSeconds = min(Self.longestPause, settings.seconds(.siteDelay))
    service = Service(name: "the website", concurrency: 1, timeout: settings.seconds(.timeout))
    service.sizeLimit = 5_000_000
    service.secrets = Service.Secrets(cookie: cookie?.header)
  }

  func answer(at path: String, posting form: String? = nil) throws -> Answer {
    pause(seconds: lastAnswerTime.withLock { $0 } + pauseSeconds - monotonicSeconds())
    defer { lastAnswerTime.withLock { $0 = monotonicSeconds() } }
    switch try SingleTransfer(url: address.url(of: path), service: service, form: form).reply() {
    case .failure(let failure):
      throw failure.mayHaveArrived
        ? SiteTrouble.noAnswer(failure.description) : .unreachable(failure.description)
    case .success(let reply): return try answer(in: reply)
    }
  }

  /// A page that only a member gets.
  func page(at path: String) throws -> SitePage {
    switch try answer(at: path) {
    case .redirect(let target, _):
      throw SiteLink(target).page == "login" ? SiteTrouble.signedOut : .unrecognised(saying: nil)
    case .page(let page) where page.isSignedOut: throw SiteTrouble.signedOut
    case .page(let page): return page
    }
  }

  /// An item's own page, on which we are who the cookie says.
  func page(ofItem id: Int) throws -> (page: SitePage, item: ShownItem) {
    let page = try page(at: "item?id=\(id)")
    if page.isBare, page.says("No such item") { throw SiteTrouble.refused("the site has no item \(id)") }
    guard isOurs(page), let item = page.items.first(where: { $0.id == id }) else { throw unrecognised(page) }
    return (page, item)
  }

  func isOurs(_ page: SitePage) -> Bool {
    page.member != nil && page.member?.lowercased() == cookie?.name.lowercased()
  }

  /// Sends a form, if it goes to the page of the site that such a form should go to.
  func send(_ form: Form, to page: String, with values: KeyValuePairs<String, String>) throws -> Answer {
    try answer(at: try path(of: form, expecting: page), posting: form.body(filledWith: values))
  }

  func path(of form: Form, expecting page: String) throws(SiteTrouble) -> String {
    guard address.path(of: form.action) == page else { throw .unrecognised(saying: nil) }
    return page
  }

  func unrecognised(_ page: SitePage) -> SiteTrouble { .unrecognised(saying: message(on: page)) }

  func message(on page: SitePage) -> String? {
    page.words.count <= Self.longestMessage && cookie?.isIn(page.words) != true ? page.words.nonEmpty : nil
  }

  private func answer(in reply: Reply) throws -> Answer {
    switch reply.status {
    case 403, 429, 503: throw SiteTrouble.throttled
    case 500...: throw SiteTrouble.noAnswer("HTTP \(reply.status)")
    case 301, 302, 303:
      // A redirect to nowhere stays on the site.
      guard let target = address.path(of: reply.redirect ?? address.base) else {
        throw SiteTrouble.unrecognised(saying: "a redirect to another site")
      }
      return .redirect(target, setting: reply.memberCookie.flatMap(Cookie.init(pasted:)))
    case 200:
      guard let page = try? SitePage(html: Charset.decode(reply.body, contentType: reply.contentType)) else {
        throw SiteTrouble.unrecognised(saying: nil)
      }
      guard page.isApology else { return .page(page) }
      guard page.says("you can") else { throw SiteTrouble.throttled }
      throw SiteTrouble.refused(
        message(on: page).map { "the site says \"\($0)\"" } ?? "the site does not allow that")
    default: throw SiteTrouble.unrecognised(saying: "HTTP \(reply.status)")
    }
  }

  /// Words what the site did for the user, with the page to see it at.
  func reporting<Result>(at path: String, _ work: () throws -> Result) throws -> Result {
    do { return try work() } catch let trouble as SiteTrouble {
      throw trouble.failure(seeAt: address.url(of: path))
    }
  }
}
