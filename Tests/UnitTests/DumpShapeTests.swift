import Archive
import Basics
import HackerNews
import Import
import JSON
import SQLite
import Support
import Testing

/// The same items, written in each shape that dumps have, make the same archive.
struct DumpShapeTests {
  typealias Row = [(name: String, value: (any JSONWritable)?)]

  static let namings = [
    ["id", "type", "by", "time", "title", "url", "text", "score", "descendants", "parent", "dead"],
    [
      "objectID", "type", "author", "created_at_i", "title", "url", "comment_text", "points", "num_comments",
      "parent_id", "dead",
    ],
    [
      "hnId", "kind", "user", "timeISO", "Title", "link", "content", "upvotes", "commentsCount", "parentId",
      "isDead",
    ],
    [
      "Item ID", "TYPE", "username", "created_at", "title", "URL", "body", "Score", "comments", "Parent",
      "dead",
    ],
  ]

  /// Text with everything that some format has to escape.
  static func items(seed: Int) -> [Item] {
    var random = Seeded(seed)
    let pieces = [
      "\"", "'", ",", ";", "\\", "\\n", "é", "東", "null", "{", "]", "|", "a b", "=1", "<p>", "&amp;",
    ]
    func words(_ extra: [String] = []) -> String {
      "x" + (1...6).map { _ in random.pick(pieces + extra) }.joined() + "y"
    }
    var items: [Item] = []
    for id in 100...140 {
      var item = Item.story(id, words(), score: random.number(1...2000), time: mayDay + id)
      if id > 100, random.chance(70) {
        item = .comment(id, on: random.number(100...(id - 1)), words(["\n", "\t"]), time: mayDay + id)
      } else {
        (item.url, item.descendants) = (
          random.chance(80) ? "https://a.example/?q=\(id),x" : nil, random.number(0...9)
        )
      }
      item.dead = random.chance(10)
      items.append(item)
    }
    return items
  }

  static func row(_ item: Item, names: [String], style: Int) -> Row {
    let time = item.time ?? 0
    let types: [(any JSONWritable)?] = [item.type, item.isComment ? 2 : 1, nil]
    let times: [any JSONWritable] = [time, time * 1000, Timestamp.iso(time)]
    let values: [(any JSONWritable)?] = [
      style == 2 ? String(item.id) : item.id, types[style], item.by, times[style], item.title, item.url,
      item.text,
      item.score, item.descendants, item.parent, item.dead ? (style == 1 ? 1 : true) : nil,
    ]
    return Array(zip(names, values))
  }

  static func object(_ row: Row) -> JSONObject {
    var object = JSONObject()
    for case (let name, let value?) in row { object.add(name, value) }
    return object
  }

  static func text(_ value: (any JSONWritable)?) -> String {
    value.map { $0 as? String ?? $0.jsonText } ?? ""
  }

  static func files(of items: [Item], rows: [Row]) -> [String: String] {
    let objects = rows.map(object)
    let names = rows[0].map(\.name)
    func table(_ separator: String, _ escape: (String) -> String) -> String {
      ([names] + rows.map { $0.map { text($0.value) } }).map {
        $0.map(escape).joined(separator: separator) + "\n"
      }.joined()
    }
    func tree(_ position: Int) -> JSONObject {
      var node = object(rows[position].filter { !$0.name.lowercased().hasPrefix("parent") })
      node.add("replies", items.indices.filter { items[$0].parent == items[position].id }.map(tree))
      return node
    }
    let posts = items.indices.filter { items[$0].isPost }
    let replies = items.indices.filter { items[$0].isComment }
    let arrays = rows.map { "[" + $0.map { $0.value?.jsonText ?? "null" }.joined(separator: ",") + "]" }
    return [
      "lines": objects.map { $0.jsonText + "\n" }.joined(), "array": objects.jsonText,
      "topics": "{\n\"meta\": [{\"name\": \"id\"}],\n\"topics\": {\"ai\": \(objects.jsonText)}\n}",
      "by id": "{" + zip(items, objects).map { "\"\($0.id)\": \($1.jsonText)" }.joined(separator: ",") + "}",
      "two lists":
        (["stories": posts.map { objects[$0] }, "comments": replies.map { objects[$0] }] as JSONObject)
        .jsonText,
      "trees": posts.map(tree).jsonText,
      "columns and rows": "{\"columns\": \(names.jsonText), \"data\": [\(arrays.joined(separator: ","))]}",
      "csv": table(",") { "\"" + $0.replacing("\"", with: "\"\"") + "\"" },
      "clickhouse": table("\t") {
        $0.replacing("\\", with: "\\\\").replacing("\n", with: "\\n").replacing("\t", with: "\\t").replacing(
          "'", with: "\\'")
      },
    ]
  }

  func archive(importing path: String) throws -> [Item] {
    let archive = try TestArchive([])
    let report = try Importer(paths: [path], options: DumpOptions()).store(with: archive.writer) { _, _ in }
    #expect(!report.hasFaults)
    #expect(report.files.flatMap(\.summary.unreadColumns) == [])
    return try (100...140).compactMap(archive.reader.item).map { $0.with { $0.story = nil } }
  }

  @Test(arguments: 0..<12) func everyShapeGivesTheSameArchive(seed: Int) throws {
    let items = Self.items(seed: seed)
    let rows = items.map { Self.row($0, names: Self.namings[seed % 4], style: seed % 3) }
    let scratch = try Scratch()
    for (shape, text) in Self.files(of: items, rows: rows) {
      #expect(try archive(importing: try scratch.write(shape, text)) == items, "\(shape)")
    }
    do {
      let database = try Connection(path: scratch.path("other.db"), mode: .create)
      let columns = rows[0].map { "[\($0.name)]" }.joined(separator: ", ")
      try database.execute(script: "CREATE TABLE stories (\(columns)); CREATE TABLE comments (\(columns))")
      for (item, row) in zip(items, rows) {
        let places = row.map { _ in "?" }.joined(separator: ",")
        let insert = try database.statement(
          "INSERT INTO \(item.isPost ? "stories" : "comments") VALUES (\(places))")
        for field in row { try insert.bind(field.value.map(Self.text)) }
        try insert.run()
      }
    }
    #expect(try archive(importing: scratch.path("other.db")) == items)
  }
}
