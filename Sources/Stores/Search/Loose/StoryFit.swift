import Archive
import Basics
import HackerNews
import Platform
import SearchText

/// How well a story fits a loose query: the share of the query's weight that it has, or that its comments are about.
struct StoryFit {
  /// What a word is worth in each part of a story, beside 1 in the title.
  private static let siteWorth = 0.8
  private static let pathWorth = 0.7
  private static let textWorth = 0.4
  /// How much a title of twice the usual length loses, as BM25's `b`.
  private static let lengthEffect = 0.15
  private static let usualLength = 8.0
  /// The bonus if all neighbours in the query are neighbours in the title.
  private static let orderBonus = 0.1
  private static let pointsEffect = 0.023
  /// A long thread touches on many things, so its topics count in full only where this share of the query is found.
  private static let trustedShare = 0.6
  private static let trustExponent = 0.33
  /// From 0 to a little over 1.
  let value: Double
  /// The part of that which the story owes to its comments.
  let byComments: Double
  /// For each sense, what it is worth in the title, in the story as a whole, and among the thread's topics.
  let inTitle: [Double]
  let inStory: [Double]
  let inTopics: [Double]

  init(of story: Item, topics: Topics, to words: WeighedWords) {
    var worths = words.nothing
    @discardableResult func credit(_ text: FoldedText, worth: Double) -> Double {
      words.find(in: text) { worths[$0.sense] = max(worths[$0.sense], $0.worth * worth) }
    }
    let title = FoldedText(story.plainTitle ?? "")
    let order = credit(title, worth: 1)
    inTitle = worths
    if let address = story.url.flatMap(WebAddress.init) {
      credit(FoldedText(IndexDocument.name(of: address)), worth: Self.siteWorth)
      credit(FoldedText(address.path), worth: Self.pathWorth)
    }
    if let text = story.text {
      credit(Markup.plainBytes(text).withUnsafeBufferPointer(FoldedText.init), worth: Self.textWorth)
    }
    inStory = worths
    inTopics = topics.worths(ofSpacedStems: words.spacedStems)
    let length = Double(title.terms.count) / Self.usualLength
    let lengthFactor = 2.2 / (1 + 1.2 * (1 - Self.lengthEffect + Self.lengthEffect * length))
    let own = words.total(of: inStory)
    let whole = words.total(of: zip(inStory, inTopics).map(max))
    let trust = pow(min(1, whole / Self.trustedShare), Self.trustExponent)
    byComments = trust * (whole - own) * lengthFactor
    value = own * lengthFactor + byComments + Self.orderBonus * order
  }

  /// What popularity adds to a fit.
  static func prior(points: Int) -> Double { pointsEffect * log(Double(1 + max(0, points))) }

  /// The readings of the query's words that the comments are about, and that the story itself does not have.
  func discussed(among words: WeighedWords) -> [Reading] {
    let inStory = words.byWord(inStory)
    let senses = words.query.senses.enumerated().filter { position, sense in
      inTopics[position] > 0 && words.query.isTelling(sense) && inStory[sense.places.lowerBound] == 0
    }
    return senses.map(\.element.reading)
  }
}

extension SearchCache {
  func fit(of story: Item, to words: WeighedWords) throws -> StoryFit {
    StoryFit(of: story, topics: try topicIndex?.topics(of: story.id) ?? .none, to: words)
  }
}
