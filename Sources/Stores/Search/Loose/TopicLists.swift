import Archive
import Basics

/// The threads whose comments are about a query's words, at a cost that does not grow with the archive.
struct TopicLists {
  /// How many entries all lists together may have.
  private static let budget = 9000

  /// For each sense, the threads that have it, with what it is worth there.
  private var lists: [[(story: Int, worth: Double)]]

  /// The rare senses come first, and leave what they do not need to the common ones.
  init(for query: LooseQuery, cache: SearchCache) throws {
    lists = query.senses.map { _ in [] }
    guard let index = cache.topicIndex else { return }
    var budget = Self.budget
    let senses = query.tellingSenses
    for (done, sense) in senses.enumerated() {
      guard let stem = query.senses[sense].reading.stem else { continue }
      let share = budget / (senses.count - done)
      for (tier, places) in Topics.tiers.enumerated() where lists[sense].count < share {
        let worth = Topics.worth(atPlace: places.lowerBound + places.count / 3)
        let stories = try index.stories(about: stem, tier: tier, limit: share - lists[sense].count)
        lists[sense] += stories.map { ($0, worth) }
      }
      budget -= lists[sense].count
    }
  }

  func threadCount(ofSense sense: Int) -> Int { lists[sense].count }

  /// By story, the share of the query's weight that its comments are about.
  func fits(to words: WeighedWords) -> [Int: Double] {
    var fits = [Int: Double](minimumCapacity: Self.budget)
    var ofWord = [Int: Double](minimumCapacity: Self.budget)
    for place in words.query.words.indices {
      ofWord.removeAll(keepingCapacity: true)
      for (position, sense) in words.query.senses.enumerated() where sense.places.contains(place) {
        let weight = words.weights[position][place - sense.places.lowerBound]
        ofWord.merge(lists[position].lazy.map { ($0.story, weight * $0.worth) }, uniquingKeysWith: max)
      }
      for (story, fit) in ofWord { fits[story, default: 0] += fit }
    }
    return fits
  }
}

extension [Int: Double] {
  /// The keys with the highest values, and of equal ones the newest.
  func best(_ count: Int) -> [Int] { first(count) { ($0.value, $0.key) > ($1.value, $1.key) }.map(\.key) }
}
