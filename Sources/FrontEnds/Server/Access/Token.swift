import Basics
import Checksums
import HTTP
import Platform

/// The secret that admits a client. The server's other secrets derive from it, and so change with it.
package struct Token: Sendable {
  private static let length = 32
  private static let shortest = 16

  package let text: String
  /// Reads feeds, and nothing else.
  let feedKey: String
  /// A name for this machine that no other server knows, and so none gets the cookies of.
  let privateHost: String

  package init(_ text: String) {
    self.text = text
    feedKey = Self.secret(for: "feeds", from: text)
    privateHost = "hn-\(Self.secret(for: "host", from: text).prefix(Self.shortest)).localhost"
  }

  /// The one in a file, which is made if it is not there, and is for its owner alone.
  package init(keptIn path: String) throws {
    if !Files.exists(path) {
      try Files.createFolder(Files.folder(of: path))
      try Files.writePrivately(path, lines: [Self.randomText()])
    }
    Files.makePrivate(path)
    let text = TextDecoder.text(of: try Files.read(path)).trimmed
    guard text.count >= Self.shortest, text == text.percentEncoded() else {
      throw Failure(
        "\(path) must hold a token of \(Self.shortest) or more letters and digits; delete it to get a new one"
      )
    }
    self.init(text)
  }

  /// Each archive has its own, so that sharing one does not open the others.
  package static func standardPath(forArchive archive: String, in privateFolder: String) -> String {
    let absolute = Files.absolute(archive)
    let folder = Array(Files.resolved(Files.folder(of: absolute)).utf8).fingerprint
    return "\(privateFolder)/tokens/\(Files.name(of: absolute))-\(folder)"
  }

  static func randomText() -> String {
    (0..<length).map { _ in String(Int.random(in: 0..<36), radix: 36) }.joined()
  }

  /// It is good only from the client's address, and at the host and port that the client asked for.
  func cookie(for request: Request) -> String {
    Self.secret(for: "cookie \(request.client) \(request.headers["host"] ?? "")", from: text)
  }

  private static func secret(for purpose: String, from token: String) -> String {
    String(SHA256.signature(of: Array(purpose.utf8), key: Array(token.utf8)).hexadecimal.prefix(length))
  }
}
