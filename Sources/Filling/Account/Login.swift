import Basics
import Settings

/// Gets the site's cookie and keeps it. A password is sent once, and never kept.
package struct Login {
  private static let captchaAdvice =
    "the site asks for a captcha; log in with a browser, and give its 'user' cookie to 'hnarchive login --cookie'"

  private let settings: Settings
  private let client: SiteClient

  package init(settings: Settings) throws(Failure) {
    self.settings = settings
    client = try SiteClient(settings: settings, cookie: nil)
  }

  /// Returns the member's name, as the site spells it.
  package func logIn(as name: String, password: String) throws -> String {
    try client.reporting(at: "login") {
      guard case .page(let page) = try client.answer(at: "login") else {
        throw SiteTrouble.unrecognised(saying: nil)
      }
      guard !page.says("Validation required") else { throw Failure(Self.captchaAdvice) }
      guard let form = page.loginForm else {
        throw page.hasCaptcha ? Failure(Self.captchaAdvice) : client.unrecognised(page)
      }
      // Without a place to go to, the site's answer may lead nowhere.
      let values: KeyValuePairs<String, String> =
        form["goto"] == nil
        ? ["goto": "news", "acct": name, "pw": password] : ["acct": name, "pw": password]
      switch try client.send(form, to: "login", with: values) {
      case .redirect(_, setting: let cookie?) where cookie.name.lowercased() == name.lowercased():
        return try keep(cookie)
      case .redirect(let target, _) where SiteLink(target).page == "x" || SiteLink(target).page == "login":
        guard case .page(let page) = try client.answer(at: target) else { fallthrough }
        throw refusal(on: page)
      case .redirect: throw SiteTrouble.unrecognised(saying: nil)
      case .page(let page): throw refusal(on: page)
      }
    }
  }

  /// Returns the member's name, once the site has shown that it takes the cookie.
  package func logIn(withPasted text: String, as name: String?) throws -> String {
    guard let cookie = Cookie(pasted: text) else {
      throw Failure.usage("that is not the site's 'user' cookie, which has the form NAME&TOKEN")
    }
    if let name, name.lowercased() != cookie.name.lowercased() {
      throw Failure.usage("that cookie is \(cookie.name)'s, not \(name)'s")
    }
    let member = try SiteClient(settings: settings, cookie: cookie)
    return try member.reporting(at: "login") {
      do {
        let page = try member.page(at: "news")
        guard member.isOurs(page) else { throw member.unrecognised(page) }
      } catch SiteTrouble.signedOut {
        throw Failure("the site does not take that cookie; copy it again from a browser that is logged in")
      }
      return try keep(cookie)
    }
  }

  private func keep(_ cookie: Cookie) throws -> String {
    try CookieFile(in: settings.privateFolder).save(cookie, for: client.address)
    return cookie.name
  }

  /// The page's words are not repeated, as they could hold the password.
  private func refusal(on page: SitePage) -> any Error {
    if page.says("Bad login") { return Failure("the site says that the name or the password is wrong") }
    return page.hasCaptcha ? Failure(Self.captchaAdvice) : SiteTrouble.unrecognised(saying: nil)
  }
}
