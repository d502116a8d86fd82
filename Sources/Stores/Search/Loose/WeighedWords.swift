import Archive
import Basics
import Platform
import SearchText

/// A loose query's senses, each with its share of the query's weight. A rare word weighs more.
struct WeighedWords {
  /// That a text has one of the senses.
  struct Credit {
    let places: ClosedRange<Int>
    let sense: Int
    var worth = 1.0
  }

  private static let correctionWorth = 0.8
  private static let splitWorth = 0.8
  /// A word is surely a slip if a correction is this many times commoner.
  private static let slipRatio = 50
  private static let otherFormWorth = 0.95
  /// In a question, these mostly say how it is asked, and not what it is about.
  private static let framingWords: Set = [
    "actually", "any", "anybody", "anyone", "best", "better", "get", "good", "people", "really", "should",
    "some",
    "someone", "use", "way", "worth",
  ]
  private static let framingWorth = 0.25

  let query: LooseQuery
  /// For each sense, what it weighs at each of its places.
  let weights: [[Double]]
  /// For each sense, what to look for among a thread's topics.
  let spacedStems: [[UInt8]?]
  private let areTelling: [Bool]
  private var creditsByWord: [UInt64: [Credit]] = [:]
  private var creditsByNeedle: [(needle: [UInt8], credit: Credit)] = []

  init(_ query: LooseQuery, itemCount: Int, isQuestion: Bool = false) {
    self.query = query
    weights = Self.weights(for: query, itemCount: itemCount, isQuestion: isQuestion)
    spacedStems = query.senses.map { $0.reading.stem.map { Array(" \($0) ".utf8) } }
    areTelling = query.senses.map(query.isTelling)
    for (position, sense) in query.senses.enumerated() {
      for phrase in sense.reading.phrases {
        var credit = Credit(places: sense.places, sense: position)
        guard phrase.words.count == 1, !phrase.isPrefix else {
          creditsByNeedle.append((phrase.needles[0], credit))
          continue
        }
        let isAsTyped = phrase.words[0] == query.words[sense.places.lowerBound].text
        if sense.reading.kind == .forms, !isAsTyped { credit.worth = Self.otherFormWorth }
        creditsByWord[phrase.words[0].utf8.stableHash, default: []].append(credit)
      }
    }
  }

  /// A zero for each sense.
  var nothing: [Double] { Array(repeating: 0, count: weights.count) }

  /// Takes a value for each sense. Each word counts with the best of its senses, so values of 1 give at most 1.
  func total(of values: [Double]) -> Double { byWord(values).reduce(0, +) }

  func byWord(_ values: [Double]) -> [Double] {
    var best = [Double](repeating: 0, count: query.words.count)
    for (sense, value) in values.enumerated() where value > 0 {
      for (place, weight) in zip(query.senses[sense].places, weights[sense]) {
        best[place] = max(best[place], weight * value)
      }
    }
    return best
  }

  /// Visits each time that the text has a sense. Returns the share of the query's neighbours that it has in a row,
  /// where a stop word counts only between two other words.
  @discardableResult func find(in text: FoldedText, visit: (Credit) -> Void) -> Double {
    var pairs = 0
    /// Nil until the words in a row include a telling one.
    var pairsSinceTelling: Int?
    var previous: [Credit] = []
    for term in text.terms {
      let credits = creditsByWord[text.bytes[term.range].stableHash] ?? []
      defer { previous = credits }
      guard !credits.isEmpty else { continue }
      credits.forEach(visit)
      let follows = credits.contains { credit in
        previous.contains { $0.places.upperBound + 1 == credit.places.lowerBound }
      }
      pairsSinceTelling = follows ? pairsSinceTelling.map { $0 + 1 } : nil
      guard credits.contains(where: { areTelling[$0.sense] }) else { continue }
      let isJoined = credits.contains { $0.places.count > 1 }
      pairs += pairsSinceTelling ?? (isJoined ? 1 : 0)
      pairsSinceTelling = 0
    }
    for (needle, credit) in creditsByNeedle where text.bytes.contains(bytes: needle) { visit(credit) }
    return min(1, Double(pairs) / Double(max(1, query.words.count - 1)))
  }

  private static func weights(for query: LooseQuery, itemCount: Int, isQuestion: Bool) -> [[Double]] {
    func rarity(_ reading: Reading) -> Double {
      let items = Double(min(reading.items, itemCount))
      return log(1 + (Double(itemCount) - items + 0.5) / (items + 0.5))
    }
    // What each word weighs as it stands. One that no item has in any sense weighs nothing.
    var own = [Double](repeating: 0, count: query.words.count)
    let single = query.senses.map { sense -> Double in
      guard sense.places.count == 1, sense.reading.items > 0 else { return 0 }
      if sense.reading.kind == .correction { return rarity(sense.reading) * correctionWorth }
      // That few items have the same slip does not make it telling.
      let meant = query.senses.first { other in
        other.places == sense.places && other.reading.kind == .correction
          && other.reading.items >= slipRatio * sense.reading.items
      }
      guard query.isTelling(sense) else { return 0 }
      let isFraming = isQuestion && framingWords.contains(query.words[sense.places.lowerBound].text)
      return rarity((meant ?? sense).reading) * (isFraming ? framingWorth : 1)
    }
    for (sense, weight) in zip(query.senses, single) where sense.reading.kind == .forms {
      own[sense.places.lowerBound] = max(own[sense.places.lowerBound], weight)
    }
    let raw = zip(query.senses, single).map { sense, weight -> [Double] in
      let typed = own[sense.places.lowerBound]
      switch sense.reading.kind {
      case .forms, .correction: return [weight]
      // Another spelling may be far rarer than the one that was typed, but is worth no more.
      case .split: return [typed > 0 ? min(weight, typed) * splitWorth : weight]
      case .join:
        guard sense.reading.items > 0 else { return [0, 0] }
        return sense.places.map { place in
          if own[place] > 0 { return min(own[place], rarity(sense.reading)) }
          return query.words[place].isStopWord ? 0 : rarity(sense.reading) / 2
        }
      }
    }
    var most = own
    for (sense, weights) in zip(query.senses, raw) {
      for (place, weight) in zip(sense.places, weights) { most[place] = max(most[place], weight) }
    }
    let total = max(most.reduce(0, +), .leastNormalMagnitude)
    return raw.map { $0.map { $0 / total } }
  }
}
