import Basics
import HackerNews
import JSON

/// One entry of a bookmark file, from a CSV row, a JSON object or a link's attributes.
struct SavedRecord {
  /// The names for each thing, best first, in lower case and without separators.
  private static let linkNames = ["url", "href", "link", "uri", "givenurl", "originalurl", "resolvedurl"]
  private static let savedNames = [
    "bookmarkedat", "timeadded", "adddate", "dateadded", "savedat", "saveddate", "addedat", "added", "saved",
  ]
  /// In a record of an item, these say when it was posted.
  private static let createdNames = ["created", "createdat", "creationdate", "timestamp", "time", "date"]
  private static let tagNames = ["tags", "tag", "tagnames", "labels", "documenttags"]
  private static let noteNames = ["note", "notes", "extended", "annotations", "selection", "comment"]
  /// Each app by names that only its files have together.
  private static let apps: [(name: String, marks: [String])] = [
    ("Pocket", ["timeadded"]), ("Pinboard", ["href", "extended"]), ("Instapaper", ["selection", "folder"]),
    ("Raindrop", ["excerpt", "created"]), ("wallabag", ["mimetype"]), ("buku", ["index", "uri"]),
    ("wallabag", ["isarchived", "isstarred"]),
  ]

  let place: String
  private let record: Record
  private let cells: [(name: String, cell: Cell)]

  init(_ row: [(Column, Cell)], at place: String) {
    self.place = place
    record = Record(row)
    cells = row.map { ($0.plainName, $1) }
  }

  /// Some apps keep the link in an object of its own.
  init(_ object: JSONValue, columns: inout Columns, at place: String) {
    var row: [(Column, Cell)] = []
    object.forEachMember { row.append((columns.named($0), Cell($1))) }
    if let link = object["content"]?["url"] { row.append((columns.named("url"), Cell(link))) }
    self.init(row, at: place)
  }

  static func isHeader(_ names: [String]) -> Bool {
    let plain = Set(names.map(Column.plain))
    return plain.isSuperset(of: ["id", "bookmarkedat"])
      || (plain.count > 1 && !plain.isDisjoint(with: linkNames))
  }

  var app: String? { Self.apps.first { $0.marks.allSatisfy(has) }?.name }

  var link: String? { first(of: Self.linkNames)?.token }

  /// Whether it is an item of the site, so that its `id` is not an app's row number.
  var isItem: Bool {
    guard link != nil else { return record.hasSiteFields || has("bookmarkedat") }
    // Other apps have an author or a score too.
    let hasSiteId = record.has(.siteId) || record.first(.page)?.linkedId != nil
    return record.hasSiteFields && (hasSiteId || record.count(of: [.type, .by, .score, .descendants]) > 1)
  }

  /// Whether it has no more than someone would write down by hand about an item.
  var isBare: Bool {
    let known = Self.tagNames + Self.noteNames
    return link == nil && record.strangers.allSatisfy { known.contains($0.plainName) }
  }

  var writtenId: String { first(of: ["id"])?.token ?? "" }

  /// Its id, on the understanding that it is an item.
  var itemId: Int? { ItemReading(record, in: Surroundings(name: "stories"), dateOrder: nil).item?.id }

  /// The item that it links to: with its own link, in another column, or in its note.
  var linkedId: Int? {
    let isLink = { (cell: Cell) in cell.token.map { WebAddress($0) != nil && !$0.contains(" ") } ?? false }
    return link.flatMap(Item.linkedId(in:)) ?? cells.lazy.map(\.cell).filter(isLink).compactMap(\.linkedId)
      .first ?? note.flatMap { Item.linkedIds(inText: $0).first }
  }

  var date: (name: String, cell: Cell)? {
    (Self.savedNames + (isItem ? [] : Self.createdNames)).lazy.compactMap { name in
      cells.first { $0.name == name && !$0.cell.isNull }
    }.first
  }

  var tags: [String] {
    guard let cell = first(of: Self.tagNames, passingOver: \.isEmpty) else { return [] }
    if let elements = cell.json?.elements {
      return elements.compactMap { ($0["label"] ?? $0["name"] ?? $0).string }
    }
    guard let text = cell.token else { return [] }
    // A list as JSON or Python writes it.
    if let list = text.removingPrefix("[")?.removingSuffix("]") {
      return list.split(separator: ",").map { String($0.trimmed.dropFirst().dropLast()) }
    }
    let separator: Character = app == "Pinboard" ? " " : app == "Pocket" ? "|" : ","
    return text.split(separator: separator).map(String.init)
  }

  var note: String? {
    // Without a title beside it, a description is the title, as at Pinboard.
    let names = Self.noteNames + (has("title") || has("name") ? ["description"] : [])
    guard let cell = first(of: names, passingOver: \.isEmpty) else { return nil }
    guard let annotations = cell.json?.elements else { return has("bookmarkedat") ? cell.string : cell.line }
    return annotations.compactMap { ($0["text"] ?? $0).string?.nonEmpty }.joined(separator: "\n\n")
  }

  func first(of names: [String], passingOver isAbsent: (Cell) -> Bool = \.isNull) -> Cell? {
    for name in names {
      if let found = cells.first(where: { $0.name == name && !isAbsent($0.cell) }) { return found.cell }
    }
    return nil
  }

  private func has(_ name: String) -> Bool { cells.contains { $0.name == name } }
}

extension BookmarkFile {
  /// Adds the entries of one file, and returns the name of the app that wrote it, if that shows.
  mutating func add(_ records: [SavedRecord]) -> String? {
    let app = records.first?.app
    let writtenDates = records.lazy.compactMap { $0.date?.cell.token }
    let order =
      dateOrder ?? (app == "wallabag" ? .dayFirst : writtenDates.compactMap(Timestamp.evidentOrder).first)
    // An app that saves links numbers its other entries too.
    let isOfLinks = records.contains { $0.link != nil && !$0.isItem }
    for record in records {
      let time = try? record.date?.cell.time(order: order)
      let created = time == 0 ? nil : time
      if let (name, cell) = record.date, time == nil {
        let fault = "'\(cell.token?.prefix(40) ?? "")' is no date, or could be two; --date-order says which"
        // Our own date can be mended, and a second import would not change it.
        guard name != "bookmarkedat" else {
          skip(at: record.place, fault)
          continue
        }
        noteUndated(at: record.place, fault)
      }
      if record.isItem || (record.isBare && !isOfLinks) {
        add(
          record.itemId, created: created, tags: record.tags, note: record.note, from: record.writtenId,
          at: record.place)
      } else if let id = record.linkedId {
        add(id, created: created, tags: record.tags, note: record.note, from: "", at: record.place)
      } else if let link = record.link {
        addLink(link, created: created, tags: record.tags, note: record.note, at: record.place)
      } else {
        skip(at: record.place, "it has no link, and no sign that its id is one of Hacker News")
      }
    }
    return app
  }
}
