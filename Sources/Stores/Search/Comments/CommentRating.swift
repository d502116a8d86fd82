import Archive
import Basics
import HackerNews
import Platform
import SearchText

/// A comment with how well it answers a query.
struct RatedComment {
  let comment: Item
  var score: Double
  /// The share of the query's weight that it has, or that its thread is about.
  let coverage: Double
  /// The share that it has itself.
  let ownCoverage: Double
  let substance: Double
}

extension [RatedComment] {
  var bestFirst: [RatedComment] { sorted { ($0.score, $0.comment.id) > ($1.score, $1.comment.id) } }
}

/// Rates comments by BM25, by how well their threads fit, and by their substance.
struct CommentRating {
  /// BM25's `k1` and `b`. A word counts little more for being repeated.
  private static let saturation = 0.3
  private static let lengthEffect = 0.5
  private static let usualLength = 60.0
  /// A word of the story's title counts as so many of the comment's own.
  private static let titleCount = 0.8
  private static let threadWeight = 0.6
  private static let orderBonus = 0.1
  /// Someone who remembers a comment wants that one, however slight it is.
  private static let substanceWeights = (search: 0.25, answers: 1.0)

  /// It posts the monthly threads of jobs and CVs, which name every tool and answer no question.
  private static let hiringAccount = "whoishiring"

  private let words: WeighedWords
  private let isForAnswers: Bool
  private let substanceWeight: Double
  private let cache: SearchCache
  private let threads = Memo<Int, (story: Item, fit: StoryFit)?>(limit: 5000)

  init(by words: WeighedWords, forAnswers: Bool = false, cache: SearchCache) {
    self.words = words
    self.cache = cache
    isForAnswers = forAnswers
    substanceWeight = forAnswers ? Self.substanceWeights.answers : Self.substanceWeights.search
  }

  func rate(_ candidate: Candidate) throws -> RatedComment {
    let comment = candidate.item
    let thread = try comment.story.flatMap(thread)
    var counts = words.nothing
    let order = words.find(in: candidate.text) { counts[$0.sense] += $0.worth }
    let length = Double(candidate.text.terms.count) / Self.usualLength
    let damping = Self.saturation * (1 - Self.lengthEffect + Self.lengthEffect * length)
    let inTitle = thread?.fit.inTitle ?? words.nothing
    let saturated = zip(counts, inTitle).map { own, title in
      let count = own + Self.titleCount * title
      return count * (Self.saturation + 1) / (count + damping)
    }
    let fit =
      words.total(of: saturated) + Self.orderBonus * order + Self.threadWeight * (thread?.fit.value ?? 0)
    let isAdvert = isForAnswers && comment.isTopLevel && thread?.story.by == Self.hiringAccount
    let substance = isAdvert ? -1 : Substance(of: candidate, in: thread?.story).value
    let own = counts.map { min(1, $0) }
    let inThread = zip(inTitle, thread?.fit.inTopics ?? inTitle).map(max)
    return RatedComment(
      comment: comment, score: fit + substanceWeight * substance,
      coverage: words.total(of: zip(own, inThread).map(max)), ownCoverage: words.total(of: own),
      substance: substance)
  }

  /// What its author has deleted of a story says nothing about it.
  private func thread(_ id: Int) throws -> (story: Item, fit: StoryFit)? {
    try threads.value(for: id) {
      guard let stored = try cache.hit(id)?.item else { return nil }
      let story = cache.revealsRemoved ? stored : stored.redacted
      return (story, try cache.fit(of: story, to: words))
    }
  }
}
