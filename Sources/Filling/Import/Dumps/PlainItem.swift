import Basics
import HackerNews
import JSON

extension Item {
  /// From 2001 to 2286, where a number can be nothing but epoch seconds.
  private static let plainTimes = 1_000_000_000..<10_000_000_000

  /// A story or a comment that is exactly as Firebase writes one; nil for anything else. `ItemReading` would make the
  /// same item of it, in several times as long.
  package init?(plain json: JSONValue) {
    var item = Item(id: 0)
    var isPlain = json.kind == .object
    json.forEachMember { name, value in isPlain = isPlain && item.takePlain(value, named: name) }
    guard isPlain, item.id != 0, item.time != nil, item.isPlainStory || item.isPlainComment else {
      return nil
    }
    self = item
  }

  private var isPlainStory: Bool { type == "story" && parent == nil && url?.hasPrefix("item?") != true }

  private var isPlainComment: Bool {
    isComment && parent != id && title == nil && url == nil && score == nil && descendants == nil
  }

  /// Returns false for a name or a value that Firebase would not write, and for a name that comes twice.
  private mutating func takePlain(_ value: JSONValue, named name: String) -> Bool {
    func set<Value>(_ field: inout Value?, to new: Value?) -> Bool {
      defer { field = new }
      return field == nil && new != nil
    }
    let isNumber = value.kind == .number
    switch name {
    case "id" where id == 0 && isNumber:
      id = value.itemId ?? 0
      return id != 0
    case "by": return set(&by, to: value.string) && by != "N/A"
    case "time" where isNumber: return set(&time, to: value.integer) && Self.plainTimes.contains(time ?? 0)
    case "type": return set(&type, to: value.string)
    case "text": return set(&text, to: value.string)
    case "parent" where isNumber: return set(&parent, to: value.itemId)
    case "kids": return set(&kids, to: value.plainIds)
    case "title": return set(&title, to: value.string)
    case "url": return set(&url, to: value.string)
    case "score" where isNumber: return set(&score, to: value.count)
    case "descendants" where isNumber: return set(&descendants, to: value.count)
    case "dead" where value.kind == .true: dead = true
    case "deleted" where value.kind == .true: deleted = true
    default: return false
    }
    return true
  }
}

extension JSONValue {
  fileprivate var plainIds: [Int]? {
    guard let elements, !elements.isEmpty else { return nil }
    let ids = elements.compactMap(\.itemId)
    return ids.count == elements.count ? ids : nil
  }
}
