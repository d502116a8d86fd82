import Basics
import HackerNews
import SQLite

/// Holds the vectors against the stories, which takes no model.
extension MeaningIndex {
  func problems() throws -> [String] {
    var cellCount = 0
    var wrongCount = 0
    for block in try connection.integers("SELECT block FROM meaning_block") {
      for cell in try cells(in: block) {
        let isPlaced =
          try connection.integer("SELECT block FROM meaning_place WHERE id = ?", cell.id) == block
        if try !isPlaced || !isTrueToStory(cell) { wrongCount += 1 }
        cellCount += 1
      }
    }
    let placeCount = try connection.integer("SELECT count(*) FROM meaning_place") ?? 0
    wrongCount = max(wrongCount, abs(placeCount - cellCount))
    let misqueued =
      try connection.integer(
        """
        WITH due AS (SELECT coalesce(score, 0), id FROM item WHERE \(Self.wantedCondition) AND id NOT IN (SELECT id FROM meaning_place))
        SELECT (SELECT count(*) FROM (SELECT * FROM due EXCEPT SELECT * FROM meaning_waiting))
          + (SELECT count(*) FROM (SELECT * FROM meaning_waiting EXCEPT SELECT * FROM due))
        """, minPoints) ?? 0
    return [
      wrongCount > 0
        ? "the vectors of \(wrongCount.counting("story", "stories")) do not match the items" : nil,
      misqueued > 0
        ? "the list of stories that wait for a vector is wrong for \(misqueued.grouped) of them" : nil,
    ].compactMap(\.self)
  }

  /// The stories whose vectors were wrong then wait for new ones.
  func repair() throws { try rebuild(keeping: isTrueToStory) }

  private func isTrueToStory(_ cell: MeaningCell) throws -> Bool {
    guard centre != nil, let story = try connection.stored(cell.id)?.item, story.isPost, story.isLive else {
      return false
    }
    return cell == MeaningCell(signs: cell.signs, of: story)
  }
}
