import SearchText

/// Rules out comments whose story fails a condition, at a bit each.
///
/// With a rare condition, every keystroke would read the facts of the whole archive. This reads each block once.
final class CommentSieve {
  private typealias BlockBits = SIMD16<UInt64>

  /// A walk over fewer comments than this is not worth listing the stories for.
  private static let patience = 2000
  /// With more stories than this, matches are soon found anyway.
  private static let storyLimit = 200_000
  /// Stories whose ids differ by a multiple of this share a bit, which only lets a few more comments through.
  private static let storyBitCount = 1 << 23

  let condition: Query.Condition
  private var askedCount = 0
  private var storyBits: [UInt64]?
  private var ruledOut: [Int: BlockBits] = [:]

  init(_ condition: Query.Condition) { self.condition = condition }

  /// True does not mean that the comment passes.
  func mayPass(_ id: Int, cache: SearchCache) throws -> Bool {
    if askedCount == Self.patience { storyBits = try listStories(cache: cache) }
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
      "SELECT -rowid FROM story_by_id WHERE story_by_id MATCH ? LIMIT ?", expression.text, Self.storyLimit)
    guard ids.count < Self.storyLimit else { return nil }
    var bits = [UInt64](repeating: 0, count: Self.storyBitCount / 64)
    for id in ids { bits[Self.word(ofStory: id)] |= Self.mask(ofStory: id) }
    return bits
  }

  private func sift(block: Int, by storyBits: [UInt64], cache: SearchCache) throws -> BlockBits {
    var bits = BlockBits()
    for cell in try cache.facts.cells(ofBlock: block) {
      let place = ItemFacts.place(of: cell)
      guard let story = ItemFacts(cell: cell, id: block * ItemFacts.idsPerBlock + place).story,
        storyBits[Self.word(ofStory: story)] & Self.mask(ofStory: story) == 0
      else { continue }
      bits[place / 64] |= 1 << (place % 64)
    }
    ruledOut[block] = bits
    return bits
  }

  private static func word(ofStory id: Int) -> Int { (id & (storyBitCount - 1)) / 64 }

  private static func mask(ofStory id: Int) -> UInt64 { 1 << (id & 63) }
}
