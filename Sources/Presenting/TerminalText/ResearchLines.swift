import Basics
import HackerNews
import Services

extension Theme {
  /// A top list: each name with its count and its points.
  package func lines(of rows: [TopRow], showsPoints: Bool) -> [Line] {
    guard !rows.isEmpty else { return [] }
    let countWidth = max(5, rows.map(\.count.grouped.count).max() ?? 0)
    let pointsWidth = showsPoints ? 2 + max(6, rows.map(\.points.grouped.count).max() ?? 0) : 0
    func line(_ count: String, _ points: String, _ name: String) -> Line {
      Line(count.rightAligned(in: countWidth), .accent)
        + Line(showsPoints ? points.rightAligned(in: pointsWidth) : "", .dim) + Line("  " + name)
    }
    return [Line(line("count", "points", "name").text, .dim)]
      + rows.map { line($0.count.grouped, $0.points.grouped, $0.name) }
  }

  /// "2 other submissions (up to 412 points) · 5 comments link to it", and the hint, on a second line if need be.
  package func lines(of related: RelatedCounts, hint: String) -> [Line] {
    let submissions = related.best.map { story in
      let points = story.points.counting("point")
      let date = story.time.map { ", \(calendar.day(of: $0))" } ?? ""
      let best = related.submissions > 1 ? "up to " + points : points + date
      return Line("\(related.submissions.counting("other submission")) (\(best))")
    }
    let mentions = Line(related.mentions.counting("comment links", "comments link") + " to it")
    let facts = joined([submissions, related.mentions > 0 ? mentions : nil])
    let whole = joined([facts, Line(hint, .dim)])
    return whole.width <= proseWidth ? [whole] : [facts, Line(hint, .dim)]
  }
}
