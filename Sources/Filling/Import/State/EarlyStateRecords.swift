import Basics
import HackerNews
import JSON
import UserData

// Versions 1 and 2 have no tokens. Their records get those that Schema/state_003.sql gives the same rows, so an
// old export and an upgraded file agree on what is the same.

extension BookmarkPart {
  static func parts(ofEarlyRecord record: JSONValue, isActive: Bool, changed: Int) -> [BookmarkPart]? {
    guard let created = record["created"]?.integer, Item.validTimes.contains(created) else { return nil }
    func time(_ name: String) -> Int { (record[name]?.integer ?? 0).clamped(to: 0...changed) }
    let (tagsChanged, noteChanged) = (time("tags_changed"), time("note_changed"))
    let date = isActive ? String(created) : nil
    var parts = [BookmarkPart(token: "saved", kind: .saved, value: date, added: changed, changed: changed)]
    let tags = Bookmark.tags(from: record["tags"]?.elements?.compactMap(\.string) ?? [])
    for (added, tag) in zip(tagsChanged..., tags) {
      parts.append(
        BookmarkPart(token: "tag \(tag)", kind: .tag, value: tag, added: added, changed: tagsChanged))
    }
    if let note = record["note"]?.string?.nonEmpty {
      let token = "note \(noteChanged) \(note.utf8.count)"
      parts.append(
        BookmarkPart(token: token, kind: .note, value: note, added: noteChanged, changed: noteChanged))
    }
    return parts
  }
}

extension WatchStart {
  init(early search: WatchedSearch, isActive: Bool, changed: Int) {
    let token = "\(changed) \(isActive ? 1 : 0) \(search.name) \(search.scope.rawValue) \(search.query)"
    self.init(
      token: token, search: search, added: isActive ? changed : 0, isActive: isActive, changed: changed)
  }
}
