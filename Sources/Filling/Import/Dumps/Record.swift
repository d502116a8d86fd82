import Basics
import HackerNews
import JSON

/// A table's row or a JSON object, with its values sorted by what they can say about an item.
struct Record {
  struct Value {
    let field: ItemField
    let column: Column
    let cell: Cell
  }

  /// Names of objects that hold more fields of the same item.
  private static let envelopeNames: Set = [
    "data", "item", "body", "content", "fields", "attributes", "metrics", "stats", "meta", "metadata", "site",
    "algolia", "_source",
  ]

  /// Best name first.
  private(set) var values: [Value] = []
  /// The columns that mean nothing to us and have a value here.
  private(set) var strangers: [Column] = []
  /// The arrays and objects in it that may hold items.
  private(set) var containers: [(column: Column, value: JSONValue)] = []
  /// Whether it is written as Firebase and `export` write, so that even an empty string is meant.
  private(set) var isVerbatim: Bool
  private(set) var bookmarkColumn: Column?
  private var origins: Set<Origin> = []
  private var hasSiteName = false
  private var fields = 0

  init(_ row: some Sequence<(Column, Cell)>) {
    isVerbatim = false
    values.reserveCapacity(16)
    for (column, cell) in row { add(cell, in: column) }
  }

  init(_ object: JSONValue, columns: inout Columns) {
    isVerbatim = true
    values.reserveCapacity(12)
    object.forEachMember { add(Cell($1), in: columns.named($0)) }
    guard !containers.isEmpty, has(.id) || has(.siteId) || has(.itemId) || has(.title) else { return }
    for _ in 1...2 { openEnvelopes(columns: &columns) }
  }

  func has(_ field: ItemField) -> Bool { fields & 1 << field.rawValue != 0 }

  func count(of fields: [ItemField]) -> Int { fields.count(where: has) }

  func first(_ field: ItemField) -> Cell? {
    has(field) ? values.first { $0.field == field && !$0.cell.isNull }?.cell : nil
  }

  func cells(_ field: ItemField) -> [Cell] {
    values.filter { $0.field == field && !$0.cell.isNull }.map(\.cell)
  }

  /// Leaves the values that pass a test out of the item, and notes that.
  mutating func passOver(_ isUnwanted: (Value) -> Bool) {
    for value in values where isUnwanted(value) && !value.cell.isNull { value.column.hasUnreadValue = true }
    values.removeAll(where: isUnwanted)
    fields = values.reduce(0) { $0 | 1 << $1.field.rawValue }
  }

  /// Beside Firebase's own `id`, `by` and `time`, another time was added later, and may be the article's.
  mutating func preferFirebaseTime() {
    let own = values.filter(\.column.isFirebaseName).map(\.field)
    guard own.contains(.id), own.contains(.by),
      let place = values.firstIndex(where: { $0.field == .time && $0.column.isFirebaseName })
    else { return }
    values.insert(values.remove(at: place), at: 0)
  }

  /// Whether it has what Hacker News has, and a list of links does not.
  var hasSiteFields: Bool {
    if hasSiteName { return true }
    guard !origins.contains(.anotherSite) else { return false }
    return origins.contains(.ranking)
      || first(.type)?.token.map { Item.types.contains($0.lowercased()) } == true
  }

  /// Whether it shows that it is from Hacker News. Any table has ids, titles and links.
  var isShownToBeItem: Bool {
    if hasSiteFields || first(.page)?.linkedId != nil { return true }
    return origins.contains(.forum) && !origins.contains(.anotherSite) && bookmarkColumn == nil
  }

  /// Whether nothing in it speaks against its being an item.
  var couldBeItem: Bool { isShownToBeItem || (oddColumns.isEmpty && bookmarkColumn == nil) }

  /// What a bare item would not have: unknown columns, and a blog's `content` or `body`.
  var oddColumns: [Column] {
    strangers + values.filter { $0.field == .text && $0.column.isVague }.map(\.column)
  }

  private mutating func openEnvelopes(columns: inout Columns) {
    for (column, inner) in containers
    where inner.kind == .object && Self.envelopeNames.contains(column.plainName) {
      containers.removeAll { $0.column === column }
      strangers.removeAll { $0 === column }
      inner.forEachMember { add(Cell($1), in: columns.named($0), overriding: true) }
    }
  }

  /// Of two values under one name the first is read, unless the second is `overriding`.
  private mutating func add(_ cell: Cell, in column: Column, overriding: Bool = false) {
    switch column.origin {
    case .site: hasSiteName = true
    case .bookmarks: bookmarkColumn = bookmarkColumn ?? column
    case let origin?: if !hasSiteName { origins.insert(origin) }
    case nil: break
    }
    if let json = cell.json, json.isContainer { containers.append((column, json)) }
    guard let field = Self.field(of: cell, in: column) else {
      if !cell.isEmpty { strangers.append(column) }
      isVerbatim = false
      return
    }
    // Firebase leaves out what is false, where a database's export writes every column.
    let isFalse = (field == .dead || field == .deleted) && cell.flag == false
    if !column.isFirebaseName || isFalse { isVerbatim = false }
    let place =
      has(field)
      ? values.firstIndex {
        $0.field == field && ($0.column.rank > column.rank || (overriding && $0.column === column))
      } : nil
    values.insert(Value(field: field, column: column, cell: cell), at: place ?? values.count)
    fields |= 1 << field.rawValue
  }

  private static func field(of cell: Cell, in column: Column) -> ItemField? {
    if column.field == .text, cell.json?.kind == .object { return nil }
    guard column.field == .replies else { return column.field }
    if cell.isEmpty || cell.json?.kind == .object { return .replies }
    if cell.json?.elements?.contains(where: \.isContainer) == true { return .replies }
    // Algolia's `children` are not in the site's order, and a count of top comments is not that of all.
    guard column.plainName == "comments" else { return nil }
    if cell.isListOfIds { return .kids }
    return cell.linkedId == nil ? .descendants : .page
  }
}
