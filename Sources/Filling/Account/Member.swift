import Basics
import Settings

/// The user, logged in at the site.
package struct Member: Sendable {
  /// What a link on an item's page turns on or off.
  package enum Mark: String, Sendable {
    case vote, favorite
  }

  let cookie: Cookie
  let client: SiteClient

  package init(settings: Settings) throws {
    cookie = try CookieFile(in: settings.privateFolder).cookie(for: try SiteAddress(settings.url(.siteURL)))
    client = try SiteClient(settings: settings, cookie: cookie)
  }

  package var name: String { cookie.name }

  package func address(ofItem id: Int) -> String { client.address.url(of: "item?id=\(id)") }

  /// Returns false if it was so already. The link is followed once, and only the item's page tells what came of it.
  package func set(_ mark: Mark, on id: Int, to isOn: Bool) throws -> Bool {
    try client.reporting(at: "item?id=\(id)") {
      let (page, item) = try client.page(ofItem: id)
      guard var (link, isUsed) = try link(for: mark, of: id, on: page) else {
        guard mark == .vote else {
          throw SiteTrouble.refused("the site offers no way to make item \(id) a favourite")
        }
        throw SiteTrouble.refused(
          item.author == page.member ? "item \(id) is your own" : "item \(id) takes no votes")
      }
      guard isUsed != isOn else { return false }
      link["how"] = isOn ? "up" : "un"
      try follow(link)
      isUsed = try confirmedState(of: mark, on: id)
      guard isUsed == isOn else {
        let reason = mark == .vote && !isOn ? ", which it allows only for an hour" : ""
        throw SiteTrouble.refused(
          "the site has not \(isOn ? "taken" : "taken back") the \(mark.noun)\(reason)")
      }
      return true
    }
  }

  private func link(for mark: Mark, of id: Int, on page: SitePage) throws(SiteTrouble) -> (
    SiteLink, isUsed: Bool
  )? {
    guard let (href, isUsed) = mark == .vote ? page.voteLink(of: id) : page.favoriteLink(of: id) else {
      return nil
    }
    guard let link = client.address.path(of: href).map(SiteLink.init),
      link.page == (mark == .vote ? "vote" : "fave"),
      link["id"] == String(id), link["auth"] != nil, mark == .favorite || link["how"] == "up"
    else { throw .unrecognised(saying: nil) }
    return (link, isUsed)
  }

  private func follow(_ link: SiteLink) throws {
    do {
      guard case .page(let page) = try client.answer(at: link.path) else { return }
      if page.isSignedOut { throw SiteTrouble.signedOut }
      guard page.words.isEmpty || client.isOurs(page) else { throw client.unrecognised(page) }
    } catch SiteTrouble.noAnswer {
      // It may have been done all the same.
    }
  }

  private func confirmedState(of mark: Mark, on id: Int) throws -> Bool {
    do {
      let page = try client.page(ofItem: id).page
      guard let (_, isUsed) = try link(for: mark, of: id, on: page) else { throw client.unrecognised(page) }
      return isUsed
    } catch let trouble as SiteTrouble {
      let failure = trouble.failure(seeAt: address(ofItem: id))
      throw Failure("the \(mark.noun) was sent, but could not be confirmed: \(failure)", kind: failure.kind)
    }
  }
}

extension Member.Mark {
  fileprivate var noun: String { self == .vote ? "vote" : "favourite" }
}
