import HackerNews
import JSON

/// A row of an answer, as scripts get it. Released fields never change.
package protocol JSONRow {
  var entry: Entry { get }
  func json(calendar: Calendar) -> JSONObject
}

extension JSONRow {
  /// With `isPlain`, it also has the text without markup.
  package func json(calendar: Calendar, isPlain: Bool) -> JSONObject {
    var object = json(calendar: calendar)
    if isPlain { object.add("plain_text", entry.item.plainText) }
    return object
  }
}

extension Entry: JSONRow {
  package var entry: Entry { self }

  package func json(calendar: Calendar) -> JSONObject {
    var object = item.json
    object.add("story", item.isComment ? item.story : nil)
    object.add("day", item.time.map { calendar.day(of: $0).description })
    object.add("read", isRead)
    object.add("bookmarked", isBookmarked)
    return object
  }
}

extension Discussion.Row: JSONRow {
  package func json(calendar: Calendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("depth", depth)
    if isPlaceholder, entry.item.isLive { object.add("muted", true) }
    return object
  }
}

extension SavedEntry: JSONRow {
  package func json(calendar: Calendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("bookmarked_at", bookmark.created)
    object.add("tags", bookmark.tags)
    object.add("note", bookmark.note)
    return object
  }
}

extension RankedStory: JSONRow {
  package func json(calendar: Calendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("rank", rank)
    return object
  }
}

extension Hit: JSONRow {
  package func json(calendar: Calendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("snippet", snippet)
    object.add("story_title", story?.title)
    object.add("match", match?.rawValue)
    return object
  }
}

extension RelatedItem: JSONRow {
  package var entry: Entry { hit.entry }

  package func json(calendar: Calendar) -> JSONObject {
    var object = hit.json(calendar: calendar)
    object.add("relation", relation.rawValue)
    return object
  }
}

/// An item of a catch-up, or of a watch's news.
package struct NewsRow: JSONRow {
  package let entry: Entry
  fileprivate var section: String?
  fileprivate var newComments: Int?
  fileprivate var watch: String?
  fileprivate var hit: Hit?

  package func json(calendar: Calendar) -> JSONObject {
    var object = hit?.json(calendar: calendar) ?? entry.json(calendar: calendar)
    object.add("section", section)
    object.add("new_comments", newComments)
    object.add("watch", watch)
    return object
  }
}

extension WatchNews {
  package var jsonRows: [NewsRow] { hits.map { NewsRow(entry: $0.entry, watch: watch.name, hit: $0) } }
}

extension CatchupSection {
  package var jsonRows: [NewsRow] {
    switch self {
    case .stories(let day): day.stories.map { NewsRow(entry: $0, section: "stories") }
    case .grownThreads(let threads):
      threads.map { NewsRow(entry: $0.saved.entry, section: "bookmarks", newComments: $0.newComments.count) }
    case .replies(let hits): hits.map { NewsRow(entry: $0.entry, section: "replies") }
    case .watch(let news):
      news.hits.map { NewsRow(entry: $0.entry, section: "watches", watch: news.watch.name, hit: $0) }
    }
  }
}

extension Watch {
  package var json: JSONObject {
    ["name": name, "query": query, "in": scope.rawValue, "added_at": added]
  }
}

extension TopRow {
  package var json: JSONObject { ["name": name, "count": count, "points": points] }
}

extension Trend {
  /// A row for each query and period.
  package struct Row: Sendable {
    package let query: String
    package let period: Period
    package let count: Int
    package let share: Double

    package var json: JSONObject {
      [
        "query": query, "period": period.name, "count": count, "total": period.total, "share": share,
        "coverage": period.coverage.rawValue, "thin": period.isThin,
        "first_day": period.days.lowerBound.description, "last_day": period.days.upperBound.description,
      ]
    }
  }

  /// Oldest first, and within a period in the queries' order.
  package var rows: some Sequence<Row> {
    periods.indices.lazy.flatMap { place in
      series.map {
        Row(query: $0.query, period: periods[place], count: $0.counts[place], share: $0.shares[place])
      }
    }
  }
}

extension Page<Hit> {
  /// The answer to one keystroke.
  package func json(query: String, calendar: Calendar, isPlain: Bool = false) -> JSONObject {
    [
      "query": query, "exact": !notices.contains(.approximateHits),
      "muted": mutedCount > 0 ? mutedCount : nil,
      "hits": rows.map { $0.json(calendar: calendar, isPlain: isPlain) },
    ]
  }
}

extension ServiceError {
  /// What a keystroke gets in place of an answer.
  package func json(query: String) -> JSONObject {
    ["query": query, "exact": true, "hits": [Int](), "error": description]
  }
}

extension DayStatus {
  package var json: JSONObject {
    ["day": day.description, "stories": stories, "comments": comments, "coverage": level.rawValue]
  }
}

extension Status {
  package var json: JSONObject {
    var levels = JSONObject()
    for level in CoverageLevel.allCases { levels.add(level.rawValue, days[level]?.count ?? 0) }
    return [
      "items": counts.items, "stories": counts.stories, "comments": counts.comments,
      "bookmarks": counts.bookmarks, "last_sync": (counts.lastSync as (any JSONWritable)?) ?? JSONNull(),
      "pending": counts.pending, "absent": counts.absent, "missing": counts.missing, "path": path,
      "bytes": bytes, "days": levels,
    ]
  }
}
