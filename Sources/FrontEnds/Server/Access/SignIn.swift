import Basics
import Documents
import HTTP

/// How a browser stays admitted. It sends a cookie to every port of a host, so it gets one only where another
/// server could not use it.
enum SignIn: Equatable {
  case cookie
  /// The browser moves to the private name first, and gets its cookie there.
  case move(to: Authority)
  /// The browser asks for the token as a password, which it keeps for this port alone.
  case password
}

extension Access {
  private static let cookieSeconds = 365 * 86400

  func signIn(for request: Request) -> SignIn {
    guard let named = request.host else { return .password }
    let isAmongOurPorts = named.isLoopback || request.isFromThisMachine
    guard isAmongOurPorts, !request.isOverTLS, named.host != token.privateHost else { return .cookie }
    let reachesLocalhost = named.isLocalhost || address.isEverywhere
    guard reachesLocalhost, request.knowsLocalhostNames else { return .password }
    return .move(to: Authority(host: token.privateHost, port: named.port))
  }

  /// Takes the token out of a page's address.
  func swapTokenForCookie(in request: Request) -> Response {
    let flags = "Path=/; Max-Age=\(Self.cookieSeconds); HttpOnly; SameSite=Lax"
    let cookie = "\(cookieName)=\(token.cookie(for: request)); \(flags)"
    return .redirect(to: Address(of: request).description)
      .with("Set-Cookie", cookie + (request.isOverTLS ? "; Secure" : ""))
  }

  func challenge(to request: Request) -> String {
    signIn(for: request) == .password ? #"Basic realm="hnarchive: the password is the token""# : "Bearer"
  }

  /// This server as the client names it, except that the private name is not given away.
  func publicOrigin(for request: Request) -> String {
    guard let named = request.host, named.host == token.privateHost else { return request.origin }
    return "http://\(Authority(host: address.host == "::1" ? "::1" : "127.0.0.1", port: named.port))"
  }
}

extension Visit {
  /// Its script notes the private name, so that links to the public one lead there later.
  func movingPage(to host: Authority) -> Response {
    let target = "http://\(host)\(address.with(.token, access.token.text))"
    let content: HTML = """
      <div class="message"><h1>Signing in</h1><p><a id="onward" href="\(target)">Go on to the archive</a></p>\
      \(Self.movingScript)</div>
      """
    return response(View(title: "Signing in", content: content))
      .with("Refresh", "0; url=" + target).with("Cache-Control", "no-store")
  }

  func tokenForm(after refusal: Refusal) -> HTML {
    let way = access.signIn(for: request)
    let mayHaveMoved = way != .cookie && request.isRead && request.tokenInQuery == nil
    let field: HTML = """
      <form class="line" action="\(request.isRead ? address.path : "/")">\(address.fields.map(HTML.hidden))\
      <input class="wide" type="password" name="token" aria-label="Token" placeholder="Token" required autofocus>\
      <button class="primary">Enter</button></form>\(if: mayHaveMoved, Self.movingScript)
      """
    let prompt: HTML = "<p>Load this page again, and give the token as the password, with any name.</p>"
    return """
      <p>\(refusal.reason.asSentence) The token ends the address that <code>hnarchive serve</code> printed.</p>\
      \(way == .password ? prompt : field)
      """
  }

  private static var movingScript: HTML {
    #"<script type="module" src="\#(StaticFiles.folder)/move.js"></script>"#
  }
}

extension Request {
  /// Chromium and Firefox take any name under .localhost for this machine. Others may ask a DNS server.
  fileprivate var knowsLocalhostNames: Bool {
    ["Chrome/", "Firefox/"].contains { headers["user-agent"]?.cut(at: $0) != nil }
  }
}
