import Basics
import HackerNews
import JSON
import Platform

/// A file with an item on each line, in Firebase's shape. A line that holds none is passed over.
package struct ItemLines: Sendable {
  /// Enough for the end of one item and all of the next, but for the very longest.
  private static let sampledBytes = 1 << 16

  private let file: ScratchFile

  package init(_ file: ScratchFile) { self.file = file }

  /// Up to `count` items, from all over the file.
  package func sample(count: Int) throws -> [Item] {
    var items: [Item] = []
    for offset in (0..<count).map({ $0 * file.size / count }) {
      let lines = try file.bytes(at: offset, count: Self.sampledBytes).split(
        separator: 10, maxSplits: 2, omittingEmptySubsequences: false)
      guard let item = lines[safe: offset == 0 ? 0 : 1].flatMap({ Self.item(on: Array($0)) }) else {
        continue
      }
      if item.id != items.last?.id { items.append(item) }
    }
    return items
  }

  package func forEachItem(_ visit: (Item) throws -> Void) throws {
    let source = try ByteSource(RawFile(name: "the converted file", file: file))
    while let line = try source.nextLine() {
      if case .text(let bytes) = line, let item = Self.item(on: bytes) { try visit(item) }
    }
  }

  private static func item(on line: [UInt8]) -> Item? {
    (try? JSONValue(parsing: line)).flatMap(Item.init(firebase:))
  }
}
