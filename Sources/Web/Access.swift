import Basics
import HTTP
import Platform

/// Decides who is answered.
package struct Access: Sendable {
  private let isOnLoopback: Bool
  private let names: Set<String>
  private let token: String?
  /// Browsers share cookies among the ports of a host.
  private let cookieName: String

  /// Requests may be addressed to `names`, and to the machine itself.
  package init(listeningOn address: Authority, names: [String], token: String?) {
    isOnLoopback = address.isLoopback
    self.names = Set(names.map { $0.lowercased() })
    self.token = token
    cookieName = "hnarchive_\(address.port ?? 0)"
  }

  /// Another site can point a name of its own at this machine, and then read it as its own.
  func checkHost(of request: Request) throws(Refusal) {
    guard let named = request.headers["host"].flatMap(Authority.init) else {
      throw Refusal(.forbidden, "the request names no valid Host")
    }
    guard named.isLoopback || names.contains(named.host) || (named.isAddress && !isOnLoopback) else {
      throw Refusal(.forbidden, "this server does not answer to \(named.host); --allow-host adds a name")
    }
  }

  func checkToken(of request: Request) throws(Refusal) {
    guard token != nil else { return }
    let offered = [request.cookie(named: cookieName), request.tokenInQuery, request.tokenInHeader]
    guard offered.contains(where: isToken) else {
      let isWrong = request.tokenInQuery != nil || request.tokenInHeader != nil
      throw Refusal(
        .unauthorized, isWrong ? "that is not this server's token" : "this server needs its token")
    }
  }

  func checkWriteIsOwn(_ request: Request) throws(Refusal) {
    let host = request.headers["host"] ?? ""
    let isOwnSite = request.headers["sec-fetch-site"].map(["same-origin", "none"].contains)
    let isOwnOrigin = request.headers["origin"].map(["http://" + host, "https://" + host].contains)
    guard isOwnSite ?? isOwnOrigin ?? true else {
      throw Refusal(.forbidden, "another site's page may not change anything here")
    }
  }

  /// Takes the token out of a page's address, and so out of the browser's history.
  func swapTokenForCookie(in request: Request) -> Response? {
    guard let token, isToken(request.tokenInQuery) else { return nil }
    let flags = "Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax" + (request.isOverTLS ? "; Secure" : "")
    return .redirect(to: Address(of: request).description).with(
      "Set-Cookie", "\(cookieName)=\(token); \(flags)")
  }

  /// Takes as long wherever the first difference is.
  private func isToken(_ offered: String?) -> Bool {
    guard let token, let offered, offered.utf8.count == token.utf8.count else { return false }
    return zip(token.utf8, offered.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
  }
}

extension Request {
  fileprivate var tokenInQuery: String? { query.last { $0.name == "token" }?.value.trimmed }

  /// As a bearer's, or as the password in an address such as http://me:TOKEN@host/v0.
  fileprivate var tokenInHeader: String? {
    guard let (scheme, value) = headers["authorization"]?.cut(at: " ") else { return nil }
    guard scheme.lowercased() == "basic" else { return value.trimmed }
    return String(base64: value.trimmed)?.cut(at: ":")?.after
  }
}
