import Basics
import HackerNews
import Platform
import SearchText

/// Says how well a story fits a loose query: the share of the query's weight that it has, where a rare word weighs more.
struct LooseFit {
  /// What a word is worth in each part of a story, beside 1 in the title.
  private static let siteWorth = 0.8
  private static let pathWorth = 0.7
  private static let textWorth = 0.4
  private static let correctionWorth = 0.8
  private static let splitWorth = 0.8
  /// A word is surely a slip if a correction is this many times commoner.
  private static let slipRatio = 50
  private static let otherFormWorth = 0.95
  private static let stopWordWorth = 0.5
  /// How much a title of twice the usual length loses, as BM25's `b`.
  private static let lengthEffect = 0.15
  private static let usualLength = 8.0
  /// The bonus if all neighbours in the query are neighbours in the title.
  private static let orderBonus = 0.05
  private static let pointsEffect = 0.02

  private struct Credit {
    let places: ClosedRange<Int>
    let sense: Int
    var worth = 1.0
  }

  private let query: LooseQuery
  /// For each sense, what it adds to the fit at each of its places.
  private(set) var weights: [[Double]] = []
  private var creditsByWord: [ArraySlice<UInt8>: [Credit]] = [:]
  private var creditsByNeedle: [(needle: [UInt8], credit: Credit)] = []

  init(_ query: LooseQuery, storyCount: Int) {
    self.query = query
    weights = Self.weights(for: query, storyCount: storyCount)
    for (position, sense) in query.senses.enumerated() {
      for phrase in sense.reading.phrases {
        var credit = Credit(places: sense.places, sense: position)
        guard phrase.words.count == 1, !phrase.isPrefix else {
          creditsByNeedle.append((phrase.needles[0], credit))
          continue
        }
        let isAsTyped = phrase.words[0] == query.words[sense.places.lowerBound].text
        if sense.reading.kind == .forms, !isAsTyped { credit.worth = Self.otherFormWorth }
        creditsByWord[ArraySlice(phrase.words[0].utf8), default: []].append(credit)
      }
    }
  }

  /// What popularity adds to a fit.
  static func prior(points: Int) -> Double { pointsEffect * log(Double(1 + max(0, points))) }

  /// From 0 to a little over 1.
  func fit(of story: Item) -> Double {
    var best = [Double](repeating: 0, count: query.words.count)
    let title = FoldedText(story.plainTitle ?? "")
    let orderedPairs = credit(title, worth: 1, in: &best)
    if let address = story.url.flatMap(WebAddress.init) {
      credit(FoldedText(IndexDocument.name(of: address)), worth: Self.siteWorth, in: &best)
      credit(FoldedText(address.path), worth: Self.pathWorth, in: &best)
    }
    if let text = story.text {
      credit(
        Markup.plainBytes(text).withUnsafeBufferPointer(FoldedText.init), worth: Self.textWorth, in: &best)
    }
    let length = Double(title.terms.count) / Self.usualLength
    let lengthFactor = 2.2 / (1 + 1.2 * (1 - Self.lengthEffect + Self.lengthEffect * length))
    let order = Double(orderedPairs) / Double(max(1, query.words.count - 1))
    return best.reduce(0, +) * lengthFactor + Self.orderBonus * min(1, order)
  }

  /// Raises each place's best weight by what `text` has. Returns how many of the query's neighbours it has in a row.
  @discardableResult private func credit(_ text: FoldedText, worth: Double, in best: inout [Double]) -> Int {
    func apply(_ credit: Credit) {
      for (place, weight) in zip(credit.places, weights[credit.sense]) {
        best[place] = max(best[place], weight * credit.worth * worth)
      }
    }
    var orderedPairs = 0
    var previous: [Credit] = []
    for term in text.terms {
      let credits = creditsByWord[text.bytes[term.range]] ?? []
      credits.forEach(apply)
      let follows = credits.contains { credit in
        credit.places.count > 1 || previous.contains { $0.places.upperBound + 1 == credit.places.lowerBound }
      }
      if follows { orderedPairs += 1 }
      previous = credits
    }
    for (needle, credit) in creditsByNeedle where text.bytes.contains(bytes: needle) { apply(credit) }
    return orderedPairs
  }

  private static func weights(for query: LooseQuery, storyCount: Int) -> [[Double]] {
    func rarity(_ reading: Reading) -> Double {
      let items = Double(min(reading.items, storyCount))
      return log(1 + (Double(storyCount) - items + 0.5) / (items + 0.5))
    }
    // What each word weighs as it stands. One that no story has in any sense weighs nothing.
    var own = [Double](repeating: 0, count: query.words.count)
    let single = query.senses.map { sense -> Double in
      guard sense.places.count == 1, sense.reading.items > 0 else { return 0 }
      if sense.reading.kind == .correction { return rarity(sense.reading) * correctionWorth }
      // That few titles have the same slip does not make it telling.
      let meant = query.senses.first { other in
        other.places == sense.places && other.reading.kind == .correction
          && other.reading.items >= slipRatio * sense.reading.items
      }
      return rarity((meant ?? sense).reading) * (query.isTelling(sense) ? 1 : stopWordWorth)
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
        return sense.places.map {
          own[$0] > 0 ? min(own[$0], rarity(sense.reading)) : rarity(sense.reading) / 2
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
