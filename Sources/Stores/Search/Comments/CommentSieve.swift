import Archive
import Basics
import Platform
import SQLite

/// Rules out the comments that are not in some stories' threads, at a bit each.
///
/// With a rare condition, every keystroke would read the facts of the whole archive. This reads each block once, and
/// in a large archive another thread does so before a keystroke comes that far.
final class CommentSieve {
  private let stories: StoryBits
  /// A walk stays in one stretch for long, so that one is kept out of the dictionary.
  private var current = Stretch(number: 0)
  private var others: [Int: Stretch] = [:]
  private let siftedAhead = Channel<Stretch>()
  private var askedCount = 0
  private var passedCount = 0

  init(stories: [Int], cache: SearchCache) throws {
    self.stories = StoryBits(stories, bitCount: cache.thresholds.sieveBits)
    guard try cache.connection.integer("SELECT max(id) FROM item") ?? 0 >= cache.thresholds.idsToShare else {
      return
    }
    cache.onShortcut?(.sieveAhead)
    // If it fails, the blocks are only sifted later.
    _ = try? Worker(yieldsToOthers: true) {
      [stories = self.stories, siftedAhead, path = cache.connection.path, states = cache.states] in
      try? Self.siftAll(at: path, states: states, by: stories, into: siftedAhead)
    }
  }

  deinit { siftedAhead.close() }

  /// Whether it has let through no more than one comment in so many.
  func passesAtMostOne(in count: Int) -> Bool { passedCount * count <= askedCount }

  /// True does not mean that the comment passes.
  func mayPass(_ id: Int, cache: SearchCache) throws -> Bool {
    let (block, place) = id.quotientAndRemainder(dividingBy: ItemFacts.idsPerBlock)
    if !current.hasSifted(block) { try turn(to: block, cache: cache) }
    let mayPass = !current.rulesOut(block: block, place: place)
    askedCount += 1
    if mayPass { passedCount += 1 }
    return mayPass
  }

  private func turn(to block: Int, cache: SearchCache) throws {
    let number = block / Stretch.blockCount
    if number != current.number {
      others[current.number] = current
      for stretch in siftedAhead.receiveAll() { others[stretch.number] = stretch }
      current = others.removeValue(forKey: number) ?? Stretch(number: number)
    }
    guard !current.hasSifted(block) else { return }
    cache.onShortcut?(.sieve)
    try current.sift(block, of: cache.facts, by: stories)
  }

  /// Oldest first, to meet the walks that come from the newest.
  private static func siftAll(
    at path: String, states: IndexStates, by stories: StoryBits, into results: Channel<Stretch>
  )
    throws
  {
    let connection = try Connection(path: path, mode: .readOnly)
    let facts = FactReader(connection, states: states)
    let all = try connection.integers("SELECT block FROM item_facts")
    for (number, blocks) in Dictionary(grouping: all, by: { $0 / Stretch.blockCount }).sorted(by: {
      $0.key < $1.key
    }) {
      var stretch = Stretch(number: number)
      try connection.snapshot { for block in blocks { try stretch.sift(block, of: facts, by: stories) } }
      guard results.send(stretch) else { return }
    }
  }
}

/// The bits of some neighbouring blocks.
private struct Stretch: Sendable {
  static let blockCount = 64
  private static let wordsPerBlock = 16

  let number: Int
  private var siftedBlocks: UInt64 = 0
  private var ruledOut = [UInt64](repeating: 0, count: blockCount * wordsPerBlock)

  init(number: Int) { self.number = number }

  func hasSifted(_ block: Int) -> Bool {
    block / Self.blockCount == number && siftedBlocks & 1 << (block % Self.blockCount) != 0
  }

  func rulesOut(block: Int, place: Int) -> Bool {
    ruledOut[Self.word(ofBlock: block, place: place)] & 1 << (place & 63) != 0
  }

  mutating func sift(_ block: Int, of facts: FactReader, by stories: StoryBits) throws {
    let cells = try facts.cells(ofBlock: block)
    ruledOut.withUnsafeMutableBufferPointer { words in
      for cell in cells {
        let place = ItemFacts.place(of: cell)
        let story = ItemFacts.story(inCell: cell, id: block * ItemFacts.idsPerBlock + place)
        let isRuledOut = story.map { !stories.mayContain($0) } ?? false
        words[Self.word(ofBlock: block, place: place)] |= (isRuledOut ? 1 : 0) << (place & 63)
      }
    }
    siftedBlocks |= 1 << (block % Self.blockCount)
  }

  private static func word(ofBlock block: Int, place: Int) -> Int {
    block % blockCount * wordsPerBlock + place >> 6
  }
}

/// Stories whose ids differ by a multiple of the bits' count share a bit.
private struct StoryBits: Sendable {
  private var words: [UInt64]

  init(_ stories: [Int], bitCount: Int) {
    words = Array(repeating: 0, count: bitCount / 64)
    for id in stories { words[word(of: id)] |= 1 << (id & 63) }
  }

  func mayContain(_ id: Int) -> Bool { words[word(of: id)] & 1 << (id & 63) != 0 }

  private func word(of id: Int) -> Int { (id >> 6) & (words.count - 1) }
}
