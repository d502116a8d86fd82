import SearchText

/// Rules out comments whose story fails a condition, at a bit each.
///
/// With a rare condition, every keystroke would read the facts of the whole archive. This reads each block once.
final class CommentSieve {
  private typealias BlockBits = SIMD16<UInt64>

  let condition: Query.Condition
  private let thresholds: SearchThresholds
  private var askedCount = 0
  private var storyBits: [UInt64]?
  private var ruledOut: [Int: BlockBits] = [:]

  init(_ condition: Query.Condition, thresholds: SearchThresholds) {
    self.condition = condition
    self.thresholds = thresholds
  }

  /// True does not mean that the comment passes.
  func mayPass(_ id: Int, cache: SearchCache) throws -> Bool {
    if askedCount == thresholds.commentsBeforeSieving { storyBits = try listStories(cache: cache) }
    askedCount += 1
    guard let storyBits else { return true }
    let (block, place) = id.quotientAndRemainder(dividingBy: ItemFacts.idsPerBlock)
    let bits = try ruledOut[block] ?? sift(block: block, by: storyBits, cache: cache)
    return bits[place / 64] & 1 << (place % 64) == 0
  }

  private func listStories(cache: SearchCache) throws -> [UInt64]? {
    guard cache.states.hasFacts(ofId: .max),
      let expression = MatchExpression(condition.onStory, in: cache.target(.storiesById))
    else { return nil }
    let ids = try cache.connection.integers(
      "SELECT -rowid FROM story_by_id WHERE story_by_id MATCH ? LIMIT ?", expression.text,
      thresholds.sievedStories)
    guard ids.count < thresholds.sievedStories else { return nil }
    var bits = [UInt64](repeating: 0, count: thresholds.sieveBits / 64)
    for id in ids { bits[word(ofStory: id)] |= Self.mask(ofStory: id) }
    return bits
  }

  private func sift(block: Int, by storyBits: [UInt64], cache: SearchCache) throws -> BlockBits {
    cache.onShortcut?(.sieve)
    var bits = BlockBits()
    for cell in try cache.facts.cells(ofBlock: block) {
      let place = ItemFacts.place(of: cell)
      guard let story = ItemFacts(cell: cell, id: block * ItemFacts.idsPerBlock + place).story,
        storyBits[word(ofStory: story)] & Self.mask(ofStory: story) == 0
      else { continue }
      bits[place / 64] |= 1 << (place % 64)
    }
    ruledOut[block] = bits
    return bits
  }

  private func word(ofStory id: Int) -> Int { (id & (thresholds.sieveBits - 1)) / 64 }

  private static func mask(ofStory id: Int) -> UInt64 { 1 << (id & 63) }
}
