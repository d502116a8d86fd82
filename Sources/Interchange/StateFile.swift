import Basics
import HackerNews
import JSON
import Platform
import SearchText
import UserData

/// The user's state as text: JSON Lines between a header with the version and a line that counts them.
package enum StateFile {
  static let marker = "hnarchive_state"
  private static let version = 2
  /// Leaves room to add to a time without overflow.
  private static let validChanges = 0...(1 << 60)

  /// `forEachChange` visits what is to be written. Without watches the file has version 1, which every release reads.
  package static func write(
    to output: Output, hasWatches: Bool, forEachChange: ((StateChange) throws -> Void) throws -> Void
  ) throws {
    var count = 0
    try output.line(([marker: hasWatches ? version : 1] as JSONObject).jsonBytes)
    try forEachChange { change in
      try output.line(json(of: change).jsonBytes)
      count += 1
    }
    try output.line((["end": count] as JSONObject).jsonBytes)
  }

  /// Reads the whole file, or refuses it: a part of a state could undo a removal.
  package static func read(_ source: ByteSource) throws -> [StateChange] {
    var changes: [StateChange] = []
    var hasHeader = false
    var hasEnded = false
    let terminator = source.peek(1000).lineTerminator
    while let line = try source.nextLine(terminator: terminator) {
      guard case .text(let bytes) = line else {
        throw Failure("\(source.name), line \(source.lineNumber): larger than 64 MB")
      }
      guard !bytes.allSatisfy(\.isSpace) else { continue }
      let json = try? JSONValue(parsing: bytes)
      if !hasHeader {
        guard let found = json?[marker]?.integer else { break }
        guard found <= version else {
          throw Failure(
            "\(source.name) is from a newer hnarchive (version \(found); this one reads up to \(version))")
        }
        hasHeader = true
      } else if !hasEnded, let count = json?["end"]?.integer {
        guard count == changes.count else {
          throw Failure(
            "\(source.name) should have \(count.counting("record")) but has \(changes.count); nothing was imported"
          )
        }
        hasEnded = true
      } else if !hasEnded, let change = json.flatMap({ change(from: $0, after: changes.last) }) {
        changes.append(change)
      } else {
        throw Failure("\(source.name), line \(source.lineNumber): not a valid record; nothing was imported")
      }
    }
    guard hasHeader else {
      throw Failure(
        "\(source.name) is not from 'hnarchive state export'; 'hnarchive bookmarks import' reads other files")
    }
    guard hasEnded else { throw Failure("\(source.name) is cut short; nothing was imported") }
    return changes
  }

  private static func json(of change: StateChange) -> JSONObject {
    switch change {
    case .bookmark(let bookmark, let isActive, let changed, let tagsChanged, let noteChanged):
      [
        "bookmark": bookmark.id, "active": isActive, "changed": changed, "created": bookmark.created,
        "tags": bookmark.tags.isEmpty ? nil : bookmark.tags,
        "tags_changed": tagsChanged == 0 ? nil : tagsChanged, "note": bookmark.note,
        "note_changed": noteChanged == 0 ? nil : noteChanged,
      ]
    case .mute(let rule, let isActive, let changed): ["mute": rule, "active": isActive, "changed": changed]
    case .readMarks(let ids, let isRead, let changed): ["read": ids, "active": isRead, "changed": changed]
    case .announced(let ids): ["announced": ids]
    case .watch(let watch, let isActive):
      [
        "watch": watch.name, "active": isActive, "changed": watch.changed, "query": watch.query,
        "in": watch.scope.rawValue,
      ]
    case .reported(let ids, let watch): ["reported": ids, "by": watch.name]
    }
  }

  /// A watch's reported ids follow it.
  private static func change(from json: JSONValue, after previous: StateChange?) -> StateChange? {
    func ids(_ name: String) -> [Int]? {
      json[name]?.itemIds.flatMap { $0.count == json[name]?.elements?.count ? $0 : nil }
    }
    if let ids = ids("announced") { return .announced(ids) }
    if let ids = ids("reported") {
      switch previous {
      case .watch(let watch, _)?, .reported(_, let watch)?:
        return json["by"]?.string == watch.name ? .reported(ids, by: watch) : nil
      default: return nil
      }
    }
    guard let isActive = json["active"]?.boolean, let changed = json["changed"]?.integer,
      validChanges.contains(changed)
    else { return nil }
    if let ids = ids("read") { return .readMarks(ids, isRead: isActive, changed: changed) }
    if let rule = json["mute"]?.string?.nonEmpty { return .mute(rule, isActive: isActive, changed: changed) }
    if let name = json["watch"]?.string, Watch.isValid(name: name), let query = json["query"]?.string,
      let scope = json["in"]?.string.flatMap(SearchRequest.Scope.init)
    {
      return .watch(Watch(name: name, query: query, scope: scope, changed: changed), isActive: isActive)
    }
    guard let id = json["bookmark"]?.itemId, let created = json["created"]?.integer,
      Item.validTimes.contains(created)
    else { return nil }
    func time(_ name: String) -> Int { (json[name]?.integer ?? 0).clamped(to: 0...changed) }
    let tags = Bookmark.tags(from: json["tags"]?.elements?.compactMap(\.string) ?? [])
    return .bookmark(
      Bookmark(id: id, created: created, tags: tags, note: json["note"]?.string?.nonEmpty),
      isActive: isActive, changed: changed,
      tagsChanged: time("tags_changed"), noteChanged: time("note_changed"))
  }
}
