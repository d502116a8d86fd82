import Basics
import HackerNews
import Services

extension Status {
  package func facts(calendar: LocalCalendar) -> [(label: String, value: String)] {
    let kinds = "\(counts.stories.counting("story", "stories")), \(counts.comments.counting("comment"))"
    let lastSync = counts.lastSync.map { "\(calendar.dateAndTime($0)), \((calendar.now - $0).asAge)" }
    let absent = counts.absent > 0 ? ", besides \(counts.absent.grouped) that the site never gave" : ""
    let holdings = [("Items", "\(counts.items.grouped): \(kinds)"), ("Comments", commentsHeld)]
    let facts =
      holdings + (wayToRest.map { [("The rest", $0)] } ?? []) + [
        ("Bookmarks", counts.bookmarks.grouped),
        ("Last sync", lastSync ?? "never"), ("Missing", counts.missing.counting("id") + absent),
        ("Pending", counts.pending.counting("id")),
      ]
    guard !isIndexCurrent, counts.items > 0 else { return facts }
    return facts + [
      ("Search index", "from an older release; syncs upgrade it, or 'hnarchive reindex' at once")
    ]
  }

  /// Such as "all of 2025-12-25..2025-12-28 (4 UTC days), and 1,200 comments of other days".
  package var commentsHeld: String {
    guard !commentPeriods.isEmpty else {
      return strayComments == 0 ? "none" : "\(strayComments.grouped), but not all of any day"
    }
    let days = commentPeriods.joined().count.counting("UTC day")
    let named = commentPeriods.prefix(2).reversed().map(\.spelled).joined(separator: " and ")
    let whole =
      commentPeriods.count > 2
      ? "all of \(days), most recently \(commentPeriods[0].spelled)" : "all of \(named) (\(days))"
    return whole + (strayComments > 0 ? ", and \(strayComments.counting("comment")) of other days" : "")
  }

  package var wayToRest: String? {
    rest.map {
      "'hnarchive sync --all' gets it, in about \($0.seconds.asDuration) and \($0.bytes.asSize) of disk"
    }
  }

  /// For each level, how many days have it, and the newest of them.
  package var coverageFacts: [(label: String, value: String)] {
    CoverageLevel.allCases.reversed().compactMap { level in
      guard let days = days[level] else { return nil }
      let runs = days.runs.reversed().map(\.spelled)
      let more = runs.count > 2 ? ", and \((runs.count - 2).counting("more stretch", "more stretches"))" : ""
      return (
        label(of: level),
        "\(days.count.counting("UTC day")): \(runs.prefix(2).joined(separator: ", "))\(more)"
      )
    }
  }

  package func label(of level: CoverageLevel) -> String {
    switch level {
    case .complete: "Complete"
    case .stories: "All stories"
    case .notable: "\(notablePoints)+ points"
    case .partial: "Partial"
    case .none: "Nothing"
    }
  }
}
