import Archive
import Basics

/// The databases of other archivers.
enum SQLiteDump {
  /// Without "hn" or "hackernews" before them. Of the tables with items of every type, only the first is read.
  private static let namesOfAll = ["items", "item", ""]
  private static let namesOfSome = [
    "stories", "story", "posts", "post", "submissions", "articles", "news", "jobs", "polls", "comments",
    "comment",
  ]
  /// Those of a table `kids`: an item, a reply to it, and that reply's place.
  private static let replyColumns = ["item", "kid", "display_order"]

  /// Returns the format's name.
  static func read(_ file: RawFile, into sink: DumpSink) throws -> String {
    try file.withPlainPath { try read(ForeignDatabase(path: $0), into: sink) }
  }

  private static func read(_ database: ForeignDatabase, into sink: DumpSink) throws -> String {
    let tables = try database.names(ofViews: false)
    let chosen = try itemTables(among: tables, views: try database.names(ofViews: true)).filter {
      DumpTable.isHeader(try database.columns(of: $0))
    }
    guard !chosen.isEmpty else {
      throw Failure(
        "\(sink.name) is an SQLite database without a table of items, such as 'items', 'stories' or 'comments' "
          + "with an 'id'" + (tables.isEmpty ? "" : "; it has \(tables.prefix(10).joined(separator: ", "))"))
    }
    let replyTable = try tables.first { try isReplyTable($0, in: database) }
    sink.replyOrder = try replyTable.map {
      try database.lists(in: $0, key: replyColumns[0], value: replyColumns[1], order: replyColumns[2])
    }
    sink.unreadTables = tables.filter { !chosen.contains($0) && $0 != replyTable }
    for name in chosen {
      let table = DumpTable(names: try database.columns(of: name), tableName: name, sink: sink)
      try database.forEachRow(of: name) { try table.read($1, at: "row \($0) of \(name)") }
    }
    return "SQLite (\(chosen.joined(separator: ", ")))"
  }

  private static func isReplyTable(_ name: String, in database: ForeignDatabase) throws -> Bool {
    try Column.plain(name) == "kids"
      && Set(database.columns(of: name).map { $0.lowercased() }).isSuperset(of: replyColumns)
  }

  /// Stories come before comments, which may refer to their row numbers.
  private static func itemTables(among tables: [String], views: [String]) -> [String] {
    func named(_ wanted: [String], among names: [String]) -> [String] {
      wanted.flatMap { wanted in
        names.filter { name in ["", "hn", "hackernews"].contains { $0 + wanted == Column.plain(name) } }
      }
    }
    let whole = named(namesOfAll, among: tables + views).prefix(1)
    // Beside a table of all items, a view of some would only repeat them.
    let found = whole + named(namesOfSome, among: whole.isEmpty ? tables + views : tables)
    return found.isEmpty && tables.count == 1 ? tables : Array(found)
  }
}
