import HackerNews
import JSON

extension Entry {
  /// The item as `--json` prints it.
  package func json(calendar: Calendar) -> JSONObject {
    var object = item.json
    object.add("story", item.isComment ? item.story : nil)
    object.add("day", item.time.map { calendar.day(of: $0).description })
    object.add("read", isRead)
    object.add("bookmarked", isBookmarked)
    return object
  }
}

extension Discussion.Row {
  package func json(calendar: Calendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("depth", depth)
    if isPlaceholder, entry.item.isLive { object.add("muted", true) }
    return object
  }
}

extension SavedEntry {
  package func json(calendar: Calendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("bookmarked_at", bookmark.created)
    object.add("tags", bookmark.tags)
    object.add("note", bookmark.note)
    return object
  }
}
