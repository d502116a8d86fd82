import Basics
import HackerNews
import Platform
import SearchText

/// Finds the topics of one thread after another. It remembers each word's stem, so keep one for many threads, but
/// not for ever.
struct TopicCounter {
  private struct Stem {
    let bytes: [UInt8]
    /// Of all the archive's comments, those that have it.
    let share: Double
    /// How many of this thread's comments have it, and the last one that did.
    var count = 0
    var lastComment = -1
  }

  /// A smaller thread says too little, and most threads are smaller.
  static let fewestComments = 3
  /// The share that is assumed for any rarer stem.
  static let leastShare = 0.00002
  private static let mostTopics = Topics.tiers.joined().count
  private static let topicsPerComment = 7
  private static let stemLengths = 2...30

  private let shares: [String: Double]
  private let stemmer = Stemmer()
  private var stems: [Stem] = []
  private var placesByStem: [String: Int] = [:]
  /// By the word's hash. Nil for a word that cannot be a topic.
  private var placesByWord: [UInt64: Int?] = [:]
  /// The places of this thread's stems.
  private var present: [Int] = []

  init(shares: [String: Double]) { self.shares = shares }

  /// Takes the markup of a thread's live comments.
  mutating func topics(of comments: [String]) -> Topics {
    count(comments)
    let size = Double(comments.count)
    let rated = present.compactMap { place -> (surprise: Double, place: Int)? in
      let count = Double(stems[place].count)
      let expected = size * stems[place].share
      return count > expected ? (count * log(count / expected), place) : nil
    }
    let best = rated.first(min(Self.mostTopics, Self.topicsPerComment * comments.count), by: >)
    return Topics(text: best.flatMap { stems[$0.place].bytes + [32] })
  }

  /// Whether each of the topics is in one of the comments.
  mutating func finds(_ topics: Topics, in comments: [String]) -> Bool {
    count(comments)
    return topics.stems.allSatisfy { stem in placesByStem[stem].map { stems[$0].count > 0 } ?? false }
  }

  private mutating func count(_ comments: [String]) {
    for place in present { (stems[place].count, stems[place].lastComment) = (0, -1) }
    present.removeAll(keepingCapacity: true)
    for (number, html) in comments.enumerated() {
      let text = Markup.plainBytes(html).withUnsafeBufferPointer(FoldedText.init)
      text.bytes.withUnsafeBufferPointer { bytes in
        for term in text.terms {
          guard let place = place(of: ByteView(rebasing: bytes[term.range])),
            stems[place].lastComment != number
          else { continue }
          if stems[place].count == 0 { present.append(place) }
          stems[place].count += 1
          stems[place].lastComment = number
        }
      }
    }
  }

  private mutating func place(of bytes: ByteView) -> Int? {
    let hash = bytes.stableHash
    if let known = placesByWord[hash] { return known }
    let word = String(bytes: bytes)
    let isTelling = Self.stemLengths.contains(bytes.count) && !StopWords.contains(word)
    let place = isTelling ? place(ofStem: stemmer.stem(word)) : nil
    placesByWord[hash] = .some(place)
    return place
  }

  private mutating func place(ofStem stem: String) -> Int {
    if let known = placesByStem[stem] { return known }
    placesByStem[stem] = stems.count
    stems.append(Stem(bytes: Array(stem.utf8), share: max(shares[stem] ?? 0, Self.leastShare)))
    return stems.count - 1
  }
}
