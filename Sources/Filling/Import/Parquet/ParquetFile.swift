import Basics
import JSON
import Platform

/// A Parquet file, which DuckDB turns into JSON Lines. The columns that mean nothing to us are never read.
struct ParquetFile {
  let name: String
  private(set) var layout = ParquetLayout(columns: [])
  private let path: String
  private let duckDB: DuckDB
  private let scratchFolder: String?

  init(path: String, name: String, duckDB: DuckDB, scratchFolder: String? = nil) throws {
    self.path = path
    self.name = name
    self.duckDB = duckDB
    self.scratchFolder = scratchFolder
    let schema = try lines(of: "SELECT column_name, column_type FROM (DESCRIBE FROM \(Self.table()))")
    let rows = try schema.bytes(at: 0, count: schema.size).split(separator: 10).map {
      try JSONValue(parsing: Array($0))
    }
    layout = ParquetLayout(
      columns: rows.map { (name: $0["column_name"]?.string ?? "", type: $0["column_type"]?.string ?? "") })
  }

  /// One line for each row that the file has among these.
  func lines(ofRows rows: Range<Int>) throws -> ScratchFile {
    try lines(
      of: """
        SELECT \(layout.selection) FROM \(Self.table(isNumbered: true))
        WHERE file_row_number >= \(rows.lowerBound) AND file_row_number < \(rows.upperBound)
        """)
  }

  /// One line for each row, unless a row passes an SQL test. `previous_id` is that of the row before.
  func lines(unlessAnyRow isImpossible: String) throws -> ScratchFile {
    let check = """
      SET VARIABLE damage = (
        SELECT error('it is damaged, as the row with id ' || id || ' has values that no item can have')
        FROM (SELECT *, lag(id) OVER () AS previous_id FROM \(Self.table())) WHERE \(isImpossible) LIMIT 1);
      """
    return try lines(of: "SELECT \(layout.selection) FROM \(Self.table())", after: check)
  }

  /// ClickHouse writes strings as plain bytes.
  private static func table(isNumbered: Bool = false) -> String {
    "read_parquet(\(DuckDB.input), binary_as_string = true, file_row_number = \(isNumbered))"
  }

  private func lines(of query: String, after statements: String = "") throws -> ScratchFile {
    let input = open(path, O_RDONLY | O_CLOEXEC)
    guard input >= 0 else { throw Failure.system("cannot read \(name)") }
    defer { close(input) }
    let lines = try ScratchFile(in: scratchFolder)
    do {
      try duckDB.run(
        "\(statements) COPY (\(query)) TO \(DuckDB.output) (FORMAT json, USE_TMP_FILE false)", input: input,
        output: lines.descriptor)
    } catch {
      throw Failure("cannot read \(name) as Parquet; \(error)")
    }
    return lines
  }
}

enum ParquetDump {
  /// A slice takes about 100 MB in the temporary folder.
  private static let rowsPerSlice = 200_000

  /// Returns the format's name.
  static func read(_ raw: RawFile, into sink: DumpSink) throws -> String {
    let duckDB: DuckDB
    do { duckDB = try DuckDB() } catch { throw Failure("cannot read \(raw.name): \(error)") }
    try raw.withPlainPath { path in
      let file = try ParquetFile(path: path, name: raw.name, duckDB: duckDB)
      for name in file.layout.unreadNames { sink.columns.named(name).hasUnreadValue = true }
      var rowCount = 0
      repeat {
        let lines = try file.lines(ofRows: rowCount..<(rowCount + rowsPerSlice))
        let source = try ByteSource(RawFile(name: raw.name, file: lines), linesBefore: rowCount)
        try JSONDump(sink, unit: "row").readLines(source, terminator: 10)
        guard source.lineNumber == rowCount + rowsPerSlice else { break }
        rowCount = source.lineNumber
      } while true
    }
    return "Parquet"
  }
}
