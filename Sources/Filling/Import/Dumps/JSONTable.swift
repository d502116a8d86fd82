import JSON

/// A table in JSON whose rows are not objects, as pandas, ClickHouse and Datasette can write it.
struct JSONTable {
  private let names: [String]
  private let rows: [[JSONValue?]]

  /// Nil for any other object.
  init?(_ object: JSONValue) {
    if let header = (object["columns"] ?? object["meta"])?.elements,
      let rows = (object["rows"]?.elements ?? object["data"]?.elements), rows.first?.kind == .array
    {
      names = header.map { $0.string ?? $0["name"]?.string ?? "" }
      self.rows = rows.map { $0.elements ?? [] }
      return
    }
    // Each column is a list, or an object with a member for each row.
    var columns: [(name: String, cells: [String: JSONValue])] = []
    var keys: [String] = []
    var hasOnlyContainers = true
    object.forEachMember { hasOnlyContainers = hasOnlyContainers && $1.isContainer }
    guard hasOnlyContainers, object["id"] != nil || object["objectID"] != nil else { return nil }
    object.forEachMember { name, column in
      var cells = (column.elements ?? []).enumerated().map { (String($0), $1) }
      column.forEachMember { cells.append(($0, $1)) }
      if name == "id" || name == "objectID" { keys = cells.map(\.0) }
      columns.append((name, Dictionary(cells) { first, _ in first }))
    }
    names = columns.map(\.name)
    rows = keys.map { key in columns.prefix(100).map { $0.cells[key] } }
  }

  func read(into sink: DumpSink, at place: String) throws {
    let columns = names.map { sink.columns.named($0) }
    for (number, row) in zip(1..., rows) {
      let cells = zip(columns, row).compactMap { column, value in
        value.flatMap { $0.kind == .null ? nil : (column, Cell($0)) }
      }
      try sink.take(Record(cells), in: Surroundings(), isTableRow: false, at: "\(place), row \(number)")
    }
  }
}
