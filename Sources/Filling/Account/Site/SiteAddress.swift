import Basics
import HackerNews

/// The one site that a password or a cookie may go to.
struct SiteAddress: Sendable {
  /// Without a slash at its end.
  let base: String
  private let root: WebAddress

  init(_ url: String) throws(Failure) {
    // With a user name or a backslash in it, parsers disagree about which host an address names.
    guard let root = WebAddress(url + "/"), !url.contains(where: "@\\?#".contains),
      url.lowercased().hasPrefix("https://") || Self.isLoopback(root.host)
    else { throw .usage("site_url must be https, or on loopback, for your account to be used there") }
    self.root = root
    base = url
  }

  func url(of path: String) -> String { root.text + path }

  /// What follows the site's own address in a link, without a fragment; nil if the link leads elsewhere.
  func path(of link: String) -> String? {
    guard let target = root.resolving(link)?.text else { return nil }
    let page = target.cut(at: "#")?.before ?? target
    return page == base ? "" : page.removingPrefix(root.text)
  }

  private static func isLoopback(_ host: String) -> Bool {
    let numbers = host.split(separator: ".").map(\.wholeNumber)
    return host == "localhost" || host == "[::1"
      || (numbers.count == 4 && numbers[0] == 127 && !numbers.contains(nil))
  }
}

/// A path on the site, taken apart.
struct SiteLink {
  /// Such as "item".
  let page: String
  private(set) var fields: [(name: String, value: String)]

  init(_ path: String) {
    page = path.cut(at: "?")?.before ?? path
    fields = (path.cut(at: "?")?.after ?? "").split(separator: "&").compactMap { $0.cut(at: "=") }.map {
      ($0, $1)
    }
  }

  var path: String { page + "?" + fields.map { "\($0)=\($1)" }.joined(separator: "&") }

  subscript(name: String) -> String? {
    get { fields.first { $0.name == name }?.value }
    set { fields = fields.map { ($0, $0 == name ? newValue ?? $1 : $1) } }
  }
}
