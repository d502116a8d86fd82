import Basics
import HackerNews
import JSON
import SearchText
import UserData

extension StateChange {
  var record: JSONObject {
    switch self {
    case .bookmark(let known):
      // The fields before `parts` are what those add up to, for people and scripts.
      let bookmark = known.bookmark
      return [
        "bookmark": known.id, "active": bookmark != nil, "changed": known.parts.map(\.changed).max(),
        "created": bookmark?.created, "tags": bookmark?.tags.isEmpty == false ? bookmark?.tags : nil,
        "note": bookmark?.note, "parts": known.parts.map(\.record),
      ]
    case .mute(let rule, let isActive, let changed):
      return ["mute": rule, "active": isActive, "changed": changed]
    case .readMarks(let ids, let isRead, let changed):
      return ["read": ids, "active": isRead, "changed": changed]
    case .announced(let ids, let isActive, let changed):
      return ["announced": ids, "active": isActive, "changed": changed]
    case .watch(let start):
      return [
        "watch": start.search.name, "active": start.isActive, "changed": start.changed,
        "query": start.search.query, "in": start.search.scope.rawValue, "added": start.added,
        "token": start.token,
      ]
    case .reported(let ids, let report, let start):
      return [
        "reported": ids, "by": start.search.name, "active": report?.isActive, "changed": report?.changed,
        "token": report?.token,
      ]
    }
  }

  /// Nil if the record is not valid. A watch's reported ids follow it.
  init?(record: JSONValue, version: Int, after previous: StateChange?) {
    let isEarly = version < 3
    if let ids = record.ids("reported") {
      guard let start = previous?.watchStart, record["by"]?.string == start.search.name else { return nil }
      let report = Report(record: record)
      guard report != nil || record["token"] == nil else { return nil }
      self = .reported(ids, report, by: start)
      return
    }
    if isEarly, let ids = record.ids("announced") {
      self = .announced(ids, isActive: true, changed: 0)
      return
    }
    guard let isActive = record["active"]?.boolean, let changed = record.time("changed") else { return nil }
    if let ids = record.ids("read") {
      self = .readMarks(ids, isRead: isActive, changed: changed)
    } else if let ids = record.ids("announced") {
      self = .announced(ids, isActive: isActive, changed: changed)
    } else if let rule = record["mute"]?.string?.nonEmpty {
      self = .mute(rule, isActive: isActive, changed: changed)
    } else if let search = WatchedSearch(record: record), isEarly {
      self = .watch(WatchStart(early: search, isActive: isActive, changed: changed))
    } else if let search = WatchedSearch(record: record) {
      guard let token = record["token"]?.string, let added = record.time("added") else { return nil }
      self = .watch(
        WatchStart(token: token, search: search, added: added, isActive: isActive, changed: changed))
    } else {
      let parts =
        isEarly
        ? BookmarkPart.parts(ofEarlyRecord: record, isActive: isActive, changed: changed)
        : BookmarkPart.parts(ofRecord: record)
      guard let id = record["bookmark"]?.itemId, let parts else { return nil }
      let known = BookmarkParts(id: id, parts: parts)
      // An edit to the fields alone would be passed over in silence.
      let tags = record["tags"]?.elements?.compactMap(\.string) ?? []
      guard isEarly || (record["note"]?.string, tags) == (known.bookmark?.note, known.bookmark?.tags ?? [])
      else {
        return nil
      }
      self = .bookmark(known)
    }
  }

  private var watchStart: WatchStart? {
    switch self {
    case .watch(let start), .reported(_, _, let start): start
    default: nil
    }
  }
}

extension BookmarkPart {
  fileprivate var record: JSONObject {
    ["kind": kind.rawValue, "value": value, "added": added, "changed": changed, "token": token]
  }

  fileprivate static func parts(ofRecord record: JSONValue) -> [BookmarkPart]? {
    guard let records = record["parts"]?.elements else { return nil }
    let parts = records.compactMap(BookmarkPart.init)
    return parts.count == records.count ? parts : nil
  }

  private init?(record: JSONValue) {
    guard let kind = record["kind"]?.string.flatMap(Kind.init), let token = record["token"]?.string,
      let added = record.time("added"), let changed = record.time("changed")
    else { return nil }
    let value = record["value"]?.string
    guard value.map(kind.allows) ?? true else { return nil }
    self.init(token: token, kind: kind, value: value, added: added, changed: changed)
  }
}

extension BookmarkPart.Kind {
  fileprivate func allows(_ value: String) -> Bool {
    switch self {
    case .saved: Int(value).map(Item.validTimes.contains) ?? false
    case .newestId: Int(value) != nil
    case .tag, .note: !value.isEmpty
    }
  }
}

extension WatchedSearch {
  fileprivate init?(record: JSONValue) {
    guard let name = record["watch"]?.string, Watch.isValid(name: name), let query = record["query"]?.string,
      let scope = record["in"]?.string.flatMap(SearchScope.init)
    else { return nil }
    self.init(name: name, query: query, scope: scope)
  }
}

extension Report {
  fileprivate init?(record: JSONValue) {
    guard let token = record["token"]?.string, let isActive = record["active"]?.boolean,
      let changed = record.time("changed")
    else { return nil }
    self.init(token: token, isActive: isActive, changed: changed)
  }
}

extension JSONValue {
  /// Leaves room to add to a time without overflow.
  private static let validTimes = 0...(1 << 60)

  fileprivate func time(_ name: String) -> Int? {
    self[name]?.integer.flatMap { Self.validTimes.contains($0) ? $0 : nil }
  }

  fileprivate func ids(_ name: String) -> [Int]? {
    guard let elements = self[name]?.elements else { return nil }
    let ids = elements.compactMap(\.itemId)
    return ids.count == elements.count ? ids : nil
  }
}
