import Archive

/// Rules out the comments that are not in some stories' threads, at a bit each.
///
/// With a rare condition, every keystroke would read the facts of the whole archive. This reads each block once.
final class CommentSieve {
  private typealias BlockBits = SIMD16<UInt64>

  private var storyBits: [UInt64]
  private var ruledOut: [Int: BlockBits] = [:]

  init(stories: [Int], bitCount: Int) {
    storyBits = Array(repeating: 0, count: bitCount / 64)
    for id in stories { storyBits[word(ofStory: id)] |= Self.mask(ofStory: id) }
  }

  /// True does not mean that the comment passes.
  func mayPass(_ id: Int, cache: SearchCache) throws -> Bool {
    let (block, place) = id.quotientAndRemainder(dividingBy: ItemFacts.idsPerBlock)
    let bits = try ruledOut[block] ?? sift(block: block, cache: cache)
    return bits[place / 64] & 1 << (place % 64) == 0
  }

  private func sift(block: Int, cache: SearchCache) throws -> BlockBits {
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

  private func word(ofStory id: Int) -> Int { (id / 64) & (storyBits.count - 1) }

  private static func mask(ofStory id: Int) -> UInt64 { 1 << (id & 63) }
}
