import HackerNews
import JSON

/// A row of an answer, as scripts get it. Released fields never change.
package protocol JSONRow {
  var entry: Entry { get }
  func json(calendar: LocalCalendar) -> JSONObject
}

extension JSONRow {
  /// With `isPlain`, it also has the text without markup.
  package func json(calendar: LocalCalendar, isPlain: Bool) -> JSONObject {
    var object = json(calendar: calendar)
    if isPlain { object.add("plain_text", entry.item.plainText) }
    return object
  }
}

extension Entry: JSONRow {
  package var entry: Entry { self }

  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = item.json
    object.add("story", item.isComment ? item.story : nil)
    object.add("day", item.time.map { calendar.day(of: $0).description })
    object.add("read", isRead)
    object.add("bookmarked", isBookmarked)
    return object
  }
}
