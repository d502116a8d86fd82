import Archive
import Basics
import HackerNews
import Platform

/// How likely a comment is to be worth reading, whatever the query is. It is about 0 for a usual one.
struct Substance {
  private static let lengthEffect = 0.2
  private static let lengths = 5...120
  private static let usualLength = 50.0
  /// For the first of the top-level comments. The later ones get less and less of it.
  private static let placeBonus = 0.08
  private static let firstPersonBonus = 0.08
  private static let questionPenalty = 0.12
  private static let firstPersonWords = [" i ", " my ", " we ", " our "].map { Array($0.utf8) }

  let value: Double

  init(of candidate: Candidate, in story: Item?) {
    let comment = candidate.item
    let text = candidate.text
    let length = Double(text.terms.count.clamped(to: Self.lengths))
    let place = comment.isTopLevel ? story?.kids?.firstIndex(of: comment.id) ?? 10 : nil
    let isFirstHand = Self.firstPersonWords.contains(where: text.bytes.contains(bytes:))
    let isQuestion = comment.text?.utf8.last { !$0.isSpace } == UInt8(ascii: "?")
    value = [
      Self.lengthEffect * log(length / Self.usualLength),
      place.map { Self.placeBonus / (1 + Double($0) / 10) } ?? 0,
      isFirstHand ? Self.firstPersonBonus : 0, isQuestion ? -Self.questionPenalty : 0,
    ].reduce(0, +)
  }
}
