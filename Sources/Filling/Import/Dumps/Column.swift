import Basics

/// One name in one file: a table's column, or a member of its JSON objects.
final class Column {
  static let firebaseNames: Set = [
    "id", "type", "by", "time", "title", "url", "text", "score", "descendants", "parent", "poll", "parts",
    "kids", "dead", "deleted",
  ]

  /// As the file spells it.
  let name: String
  /// In lower case and without separators.
  let plainName: String
  let field: ItemField?
  let rank: Int
  let isVague: Bool
  let origin: Origin?
  let isFirebaseName: Bool
  /// Whether some item had a value here that was not taken.
  var hasUnreadValue = false

  init(_ name: String) {
    self.name = name.trimmed
    plainName = Self.plain(self.name)
    let known = ItemField.byName[plainName]
    let holdsReplies = plainName.hasSuffix("comments") || plainName.hasSuffix("replies")
    field = known?.field ?? (holdsReplies ? .replies : nil)
    rank = known?.rank ?? .max
    isVague = known?.isVague ?? true
    origin = Origin.byName[plainName]
    isFirebaseName = Self.firebaseNames.contains(name)
  }

  /// A leading underscore stays: `_id` and `_score` are a search engine's own.
  static func plain(_ name: String) -> String {
    (name.hasPrefix("_") ? "_" : "") + String(bytes: name.utf8.filter(\.isAlphanumeric).map(\.lowercased))
  }
}

/// The columns that a file has shown so far.
struct Columns {
  /// A file can use its ids as names, so only this many unknown ones are remembered.
  private static let limit = 2000

  private var byName: [String: Column] = [:]
  private var inOrder: [Column] = []

  var unreadNames: [String] { inOrder.filter(\.hasUnreadValue).map(\.name) }

  mutating func named(_ name: String) -> Column {
    if let known = byName[name] { return known }
    let column = Column(name)
    if inOrder.count < Self.limit || column.isFirebaseName {
      byName[name] = column
      inOrder.append(column)
    }
    return column
  }
}
