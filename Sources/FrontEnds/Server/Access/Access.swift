import Basics
import HTTP
import Platform

/// Decides who is answered.
package struct Access: Sendable {
  enum Admission {
    /// The address holds the token, which a browser should trade for something that it keeps.
    case signingIn
    case admitted
  }

  let address: Authority
  let token: Token
  private let names: Set<String>
  private let hasOpenAPIs: Bool
  private let unusedTicket = Locked<String?>(nil)

  /// Requests may be addressed to `names`, and to the machine itself. Open APIs need no token.
  package init(listeningOn address: Authority, names: [String], token: Token, hasOpenAPIs: Bool) {
    self.address = address
    self.names = Set(names.map { $0.lowercased() })
    self.token = token
    self.hasOpenAPIs = hasOpenAPIs
  }

  /// Browsers share cookies among the ports of a host.
  var cookieName: String { "hnarchive_\(address.port ?? 0)" }

  /// Stands in for the token once. It is for a command line, which every user of the machine can read.
  package func issueTicket() -> String {
    let ticket = Token.randomText()
    unusedTicket.withLock { $0 = ticket }
    return ticket
  }

  /// Another site can point a name of its own at this machine, and then read it as its own.
  func checkHost(of request: Request) throws(Refusal) {
    guard let named = request.host else { throw Refusal(.forbidden, "the request names no valid Host") }
    guard named.isLoopback || names.contains(named.host) || (named.isAddress && !address.isLoopback) else {
      throw Refusal(.forbidden, "this server does not answer to \(named.host); --allow-host adds a name")
    }
  }

  func admit(_ request: Request) throws -> Admission {
    if request.isForAPI, hasOpenAPIs { return .admitted }
    if token.text.isSameSecret(as: request.tokenInQuery) || redeemTicket(of: request) { return .signingIn }
    if token.text.isSameSecret(as: request.tokenInHeader) || hasCookie(request) { return .admitted }
    let offered = [request.tokenInQuery, request.tokenInHeader].compactMap(\.self)
    guard offered.contains(where: token.feedKey.isSameSecret) else {
      throw Refusal(
        .unauthorized, offered.isEmpty ? "this server needs its token" : "that is not this server's token")
    }
    guard request.isRead, FeedRoute(request) != nil else {
      throw Refusal(.unauthorized, "that key only reads feeds")
    }
    return .admitted
  }

  func checkWriteIsOwn(_ request: Request) throws(Refusal) {
    let host = request.headers["host"] ?? ""
    let isOwnSite = request.headers["sec-fetch-site"].map(["same-origin", "none"].contains)
    let isOwnOrigin = request.headers["origin"].map(["http://" + host, "https://" + host].contains)
    guard isOwnSite != false else {
      throw Refusal(.forbidden, "another site's page may not change anything here")
    }
    guard isOwnSite == nil, isOwnOrigin == false else { return }
    throw Refusal(
      .forbidden,
      "a page at \(request.headers["origin"] ?? "") may not change anything at \(host); if a proxy is in between, "
        + "have it pass on the Host header, and give that name with --allow-host")
  }

  private func hasCookie(_ request: Request) -> Bool {
    guard let offered = request.cookie(named: cookieName) else { return false }
    return token.cookie(for: request).isSameSecret(as: offered)
  }

  private func redeemTicket(of request: Request) -> Bool {
    unusedTicket.withLock { ticket in
      guard ticket?.isSameSecret(as: request.tokenInQuery) == true else { return false }
      ticket = nil
      return true
    }
  }
}

extension String {
  /// A comparison that takes as long wherever the first difference is.
  fileprivate func isSameSecret(as offered: String?) -> Bool {
    guard let offered, offered.utf8.count == utf8.count else { return false }
    return zip(utf8, offered.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
  }
}

extension Request {
  var tokenInQuery: String? { query.last { $0.name == "token" }?.value.trimmed }

  /// As a bearer's, or as the password in an address such as http://me:TOKEN@host/v0.
  fileprivate var tokenInHeader: String? {
    guard let (scheme, value) = headers["authorization"]?.cut(at: " ") else { return nil }
    guard scheme.lowercased() == "basic" else { return value.trimmed }
    return String(base64: value.trimmed)?.cut(at: ":")?.after
  }
}
