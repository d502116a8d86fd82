import Basics
import Platform

/// The site's session cookie. It prints as its member's name, so that it cannot get into a message.
package struct Cookie: Sendable, CustomStringConvertible, CustomReflectable {
  package let name: String
  private let token: String

  /// Takes NAME&TOKEN as people copy it: perhaps percent-encoded, in quotes, after "user=", or in a whole header.
  package init?(pasted text: String) {
    let parts = text.split { $0 == ";" || $0 == "\"" || $0 == "'" || $0.isWhitespace }
    let named = parts.lazy.compactMap { $0.removingPrefix("user=") ?? $0.removingPrefix("user:") }.first {
      !$0.isEmpty
    }
    let values = (named.map { [$0] } ?? parts.map(String.init)).compactMap {
      $0.percentDecoded().cut(at: "&")
    }
    guard let (name, token) = values.first, Self.isName(name), !token.isEmpty,
      token.utf8.allSatisfy({ (0x21..<0x7F).contains($0) && $0 != ";" })
    else { return nil }
    self.name = name
    self.token = token
  }

  package static func isName(_ text: String) -> Bool {
    (1...32).contains(text.utf8.count) && text.utf8.allSatisfy { $0.isAlphanumeric || $0 == "_" || $0 == "-" }
  }

  package var description: String { name }
  package var customMirror: Mirror { Mirror(self, children: ["name": name]) }

  var header: String { "user=\(name)&\(token)" }

  /// For words of the site's that go into a message.
  func isIn(_ text: String) -> Bool { text.cut(at: token) != nil }
}

/// Keeps the cookie, with the site that gave it.
package struct CookieFile: Sendable {
  package let path: String

  package init(in folder: String) { path = folder + "/cookie" }

  func cookie(for site: SiteAddress) throws -> Cookie {
    guard Files.exists(path) else { throw Failure("you are not logged in; 'hnarchive login' does that") }
    let lines = TextDecoder.text(of: try Files.read(path)).lines
    guard let cookie = lines[safe: 1].flatMap(Cookie.init(pasted:)) else {
      throw Failure("\(path) holds no cookie; 'hnarchive login' makes a new one")
    }
    guard lines[0] == site.base else {
      throw Failure("you are logged in at \(lines[0]), so the cookie is not sent to \(site.base)")
    }
    return cookie
  }

  func save(_ cookie: Cookie, for site: SiteAddress) throws {
    try Files.createFolder(Files.folder(of: path))
    try Files.writePrivately(path, lines: [site.base, cookie.header])
  }

  /// Returns whether there was one.
  package func forget() throws -> Bool {
    let wasThere = Files.exists(path)
    try Files.remove(path)
    return wasThere
  }
}
