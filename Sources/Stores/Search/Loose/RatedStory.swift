import HackerNews

/// A story with how well it answers a loose query.
struct RatedStory {
  /// A query that describes a story, rather than quotes it, is more often about a well-known one.
  private static let priorBesideMeaning = 1.25
  /// A very short title's fit can be well above 1.
  private static let highestFit = 1.1

  let story: Item
  let fit: Double
  let similarity: Double?
  let score: Double

  /// A fit leaves out the words that no story has. Beside meaning, it counts only for the `knownShare` of the query.
  init(_ story: Item, fit: Double, similarity: Double? = nil, knownShare: Double = 1) {
    self.story = story
    self.fit = fit
    self.similarity = similarity
    let prior = StoryFit.prior(points: story.points)
    // Squared, a few shared words count for little beside meaning, and all of them for as much as ever.
    let squaredFit = min(fit, Self.highestFit) * min(fit, Self.highestFit)
    score =
      similarity.map { ($0 + knownShare * squaredFit) / 2 + Self.priorBesideMeaning * prior } ?? fit + prior
  }
}

extension [RatedStory] {
  var bestFirst: [RatedStory] { sorted { ($0.score, $0.story.id) > ($1.score, $1.story.id) } }
}
