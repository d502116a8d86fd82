import HackerNews

/// Tells when enough items have been gathered for one transaction, and so for one segment of each index.
package struct BatchSize {
  /// These bound a batch's memory.
  private static let mostItems = 75000
  private static let mostBytes = 24 << 20

  private var itemCount = 0
  private var byteCount = 0

  package init() {}

  package var isFull: Bool { itemCount >= Self.mostItems || byteCount >= Self.mostBytes }

  package mutating func add(_ item: Item) {
    itemCount += 1
    // A story's terms, with their starts and in two indexes, are many times its own size.
    let length = (item.text?.utf8.count ?? 0) + (item.title?.utf8.count ?? 0)
    byteCount += item.isPost ? 5 * length : length
  }
}
