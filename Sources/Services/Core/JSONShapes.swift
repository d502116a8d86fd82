import HackerNews
import JSON

/// A row of an answer, as scripts get it. Released fields never change.
package protocol JSONRow {
  func json(calendar: Calendar) -> JSONObject
}

extension Entry: JSONRow {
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

extension CatchupSection {
  /// An object for each of its items.
  package func json(calendar: Calendar) -> [JSONObject] {
    func object(_ entry: Entry, section: String, newComments: Int? = nil) -> JSONObject {
      var object = entry.json(calendar: calendar)
      object.add("section", section)
      object.add("new_comments", newComments)
      return object
    }
    return switch self {
    case .stories(let day): day.stories.map { object($0, section: "stories") }
    case .grownThreads(let threads):
      threads.map { object($0.saved.entry, section: "bookmarks", newComments: $0.newComments.count) }
    case .replies(let hits): hits.map { object($0.entry, section: "replies") }
    }
  }
}

extension Page<Hit> {
  /// The answer to one keystroke.
  package func json(query: String, calendar: Calendar) -> JSONObject {
    [
      "query": query, "exact": !notices.contains(.onlyCommonCompletions),
      "muted": mutedCount > 0 ? mutedCount : nil, "hits": rows.map { $0.json(calendar: calendar) },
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
