import Basics
import Platform

/// The secret that admits a client from another machine.
package enum Token {
  private static let length = 32
  private static let shortest = 16

  package static func random() -> String {
    (0..<length).map { _ in String(Int.random(in: 0..<36), radix: 36) }.joined()
  }

  /// The one in a file. A file that is not there is made, for its owner alone.
  package static func kept(in path: String) throws -> String {
    if !Files.exists(path) { try Files.writePrivately(path, lines: [random()]) }
    let token = TextDecoder.text(of: try Files.read(path)).trimmed
    guard token.count >= shortest, token == token.percentEncoded() else {
      throw Failure(
        "\(path) must hold a token of \(shortest) or more letters and digits; delete it to get a new one")
    }
    return token
  }
}
