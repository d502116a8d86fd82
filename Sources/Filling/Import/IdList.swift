import Basics
import HackerNews
import JSON

/// Item ids as other commands print them: numbers, links, or our own JSON Lines.
package enum IdList {
  private static let mostIds = 1_000_000

  /// Reads them all, or refuses them all.
  package static func read(_ source: ByteSource) throws -> [Int] {
    var found: [Int] = []
    let terminator = source.peek(1000).lineTerminator
    while let line = try source.nextLine(terminator: terminator) {
      do {
        guard case .text(let bytes) = line else { throw Failure(ByteSource.tooLarge) }
        found += try ids(inLine: bytes, atMost: mostIds + 1 - found.count)
      } catch {
        throw Failure.usage(
          "\(source.name), line \(source.lineNumber): \(error). A list from hnarchive needs --json")
      }
      guard found.count <= mostIds else {
        throw Failure.usage("\(source.name) has more than \(mostIds.grouped) ids")
      }
    }
    return found.uniqued
  }

  private static func ids(inLine bytes: [UInt8], atMost limit: Int) throws -> [Int] {
    guard let opening = bytes.first(where: { !$0.isSpace }), opening == "{" else {
      let words = bytes.lazy.split(maxSplits: limit) { $0.isSpace || $0 == "," }.prefix(limit)
      return try words.map { try Item.id(from: String(bytes: $0.prefix(2000))) }
    }
    let row = try JSONValue(parsing: bytes)
    // The row of a member's profile has a name for its id.
    guard row["type"]?.string != "user" else { return [] }
    guard let id = row["id"]?.scalarText else { throw Failure("it has no item id") }
    return [try Item.id(from: id)]
  }
}
