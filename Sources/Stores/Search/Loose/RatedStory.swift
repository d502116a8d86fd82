import HackerNews

/// A story with how well it answers a loose query.
struct RatedStory {
  /// A query that describes a story, rather than quotes it, is more often about a well-known one.
  private static let priorBesideMeaning = 1.25
  /// A very short title's fit can be well above 1.
  private static let highestFit = 1.1
  /// The model sees only the title, so what the comments are about adds to its similarity.
  private static let commentsBesideMeaning = 0.5

  let story: Item
  let fit: StoryFit
  let similarity: Double?
  let score: Double

  /// A fit leaves out the words that no story has. Beside meaning, it counts only for the `knownShare` of the query.
  init(_ story: Item, fit: StoryFit, similarity: Double? = nil, knownShare: Double = 1) {
    self.story = story
    self.fit = fit
    self.similarity = similarity
    let prior = StoryFit.prior(points: story.points)
    guard let similarity else {
      score = fit.value + prior
      return
    }
    let nearness = similarity + Self.commentsBesideMeaning * fit.byComments
    // Squared, a few shared words count for little beside meaning, and all of them for as much as ever.
    let cappedFit = min(fit.value, Self.highestFit)
    score = (nearness + knownShare * cappedFit * cappedFit) / 2 + Self.priorBesideMeaning * prior
  }
}

extension [RatedStory] {
  var bestFirst: [RatedStory] { sorted { ($0.score, $0.story.id) > ($1.score, $1.story.id) } }
}
