import Basics
import HackerNews
import Platform
import SearchText

/// Finds the topics of one thread after another. It remembers each word's stem, so keep one for many threads.
struct TopicCounter: Sendable {
  private struct Tally {
    /// How many of this thread's comments have the stem, and the last one that did.
    var count: Int32 = 0
    var lastComment: Int32 = -1
    /// Of all the archive's comments, those that have it.
    let share: Double
  }

  /// A smaller thread says too little, and most threads are smaller.
  static let fewestComments = 3
  /// The share that is assumed for any rarer stem.
  static let leastShare = 0.00002
  private static let mostTopics = Topics.tiers.joined().count
  private static let topicsPerComment = 7
  private static let stemLengths = 2...30
  /// Beyond this, it forgets them all.
  private static let mostWords = 250_000

  private let shares: [String: Double]
  /// A stem's place is the same in both.
  private var stems: [String] = []
  private var tallies: [Tally] = []
  private var placesByStem: [String: Int] = [:]
  private var placesByWord = WordTable()
  /// The places of this thread's stems.
  private var present: [Int] = []

  init(shares: [String: Double]) { self.shares = shares }

  /// Takes the markup of a thread's live comments.
  mutating func topics(of comments: [String], stemmer: Stemmer) -> Topics {
    count(comments, stemmer: stemmer)
    let size = Double(comments.count)
    var rated: [(surprise: Double, place: Int)] = []
    rated.reserveCapacity(present.count)
    for place in present {
      let count = Double(tallies[place].count)
      let expected = size * tallies[place].share
      if count > expected { rated.append((count * log(count / expected), place)) }
    }
    // Of two that are as telling, the one that came first in the thread.
    rated.sort { $0.surprise > $1.surprise }
    var text: [UInt8] = []
    for (_, place) in rated.prefix(min(Self.mostTopics, Self.topicsPerComment * comments.count)) {
      stems[place].withBytes { text.append(contentsOf: $0) }
      text.append(32)
    }
    return Topics(text: text)
  }

  /// Whether each of the topics is in one of the comments.
  mutating func finds(_ topics: Topics, in comments: [String], stemmer: Stemmer) -> Bool {
    count(comments, stemmer: stemmer)
    return topics.stems.allSatisfy { stem in placesByStem[stem].map { tallies[$0].count > 0 } ?? false }
  }

  private mutating func count(_ comments: [String], stemmer: Stemmer) {
    if placesByWord.count > Self.mostWords { self = TopicCounter(shares: shares) }
    for place in present { (tallies[place].count, tallies[place].lastComment) = (0, -1) }
    present.removeAll(keepingCapacity: true)
    for (number, html) in zip(Int32(0)..., comments) {
      let text = Markup.plainBytes(html).withUnsafeBufferPointer(FoldedText.init)
      text.bytes.withUnsafeBufferPointer { bytes in
        for term in text.terms {
          let place = place(of: ByteView(rebasing: bytes[term.range]), stemmer: stemmer)
          guard place != WordTable.nowhere, tallies[place].lastComment != number else { continue }
          if tallies[place].count == 0 { present.append(place) }
          tallies[place].count += 1
          tallies[place].lastComment = number
        }
      }
    }
  }

  private mutating func place(of bytes: ByteView, stemmer: Stemmer) -> Int {
    let hash = bytes.stableHash
    if let known = placesByWord[hash] { return known }
    let word = String(bytes: bytes)
    let isTelling = Self.stemLengths.contains(bytes.count) && !StopWords.contains(word)
    let place = isTelling ? place(ofStem: stemmer.stem(word)) : WordTable.nowhere
    placesByWord.add(place, for: hash)
    return place
  }

  private mutating func place(ofStem stem: String) -> Int {
    if let known = placesByStem[stem] { return known }
    placesByStem[stem] = stems.count
    stems.append(stem)
    tallies.append(Tally(share: max(shares[stem] ?? 0, Self.leastShare)))
    return stems.count - 1
  }
}

/// Places by words' hashes. A `Dictionary` would hash each of those again, which takes longer than the look-up.
private struct WordTable {
  /// The place of a word that cannot be a topic.
  static let nowhere = -1
  private static let vacant = (hash: UInt64(0), place: Int.min)

  private(set) var count = 0
  private var slots = Array(repeating: vacant, count: 1 << 10)

  subscript(hash: UInt64) -> Int? {
    let place = slots[slot(for: hash)].place
    return place == .min ? nil : place
  }

  mutating func add(_ place: Int, for hash: UInt64) {
    slots[slot(for: hash)] = (hash, place)
    count += 1
    guard 2 * count > slots.count else { return }
    let taken = slots.filter { $0.place != .min }
    slots = Array(repeating: Self.vacant, count: 2 * slots.count)
    for entry in taken { slots[slot(for: entry.hash)] = entry }
  }

  private func slot(for hash: UInt64) -> Int {
    var slot = Int(truncatingIfNeeded: hash ^ hash >> 32) & (slots.count - 1)
    while slots[slot].hash != hash, slots[slot].place != .min { slot = (slot + 1) & (slots.count - 1) }
    return slot
  }
}
