import Archive
import Basics

/// Which of the rated comments are listed, for each purpose. They come best first.
extension [RatedComment] {
  private static let closeCoverage = 0.6
  private static let answerCoverage = 0.2
  /// What an answer loses for each better one from its thread.
  private static let crowding = 0.004
  private static let page = (length: 20, mostOfOneThread: 10)

  /// Those that are worth showing to someone who has not asked for them.
  var close: [RatedComment] { filter { $0.coverage >= Self.closeCoverage && $0.ownCoverage > 0 } }

  /// Those that have enough to do with a question, in an order that gives other threads their turn.
  var answers: [RatedComment] {
    // A slight remark is no answer just for being in the right thread.
    let fitting = filter { $0.coverage >= Self.answerCoverage && ($0.ownCoverage > 0 || $0.substance > 0) }
    var waiting = fitting.withPlacesInThreads.map { rated, place in
      var crowded = rated
      crowded.score -= Self.crowding * Double(place)
      return crowded
    }.bestFirst
    var answers: [RatedComment] = []
    while !waiting.isEmpty {
      let page = waiting.withPlacesInThreads.filter { $1 < Self.page.mostOfOneThread }.prefix(
        Self.page.length)
      let taken = Set(page.map(\.rated.comment.id))
      answers += page.map(\.rated)
      waiting.removeAll { taken.contains($0.comment.id) }
    }
    return answers
  }

  /// Each with how many of its thread come before it.
  private var withPlacesInThreads: [(rated: RatedComment, place: Int)] {
    var counts: [Int?: Int] = [:]
    return map { rated in
      defer { counts[rated.comment.story, default: 0] += 1 }
      return (rated, counts[rated.comment.story] ?? 0)
    }
  }
}
