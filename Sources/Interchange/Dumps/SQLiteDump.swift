import Archive
import Basics
import Platform

/// The databases of other archivers.
enum SQLiteDump {
  static let magic = Array("SQLite format 3\0".utf8)

  static func read(path: String, source: ByteSource, emit: RecordSink) throws {
    if path != "-", Files.isRegularFile(path), !source.isGzipped {
      return try read(ForeignDatabase(path: path), name: source.name, emit: emit)
    }
    // SQLite needs a real file, which a pipe or a gzipped one is not.
    var template = Array(((CurrentProcess.environment["TMPDIR"] ?? "/tmp") + "/hnarchive-XXXXXX").utf8CString)
    let descriptor = mkstemp(&template)
    guard descriptor >= 0 else { throw Failure.system("cannot unpack \(source.name)") }
    let copy = String(bytes: template.dropLast().map(UInt8.init(bitPattern:)))
    defer {
      close(descriptor)
      for suffix in ["", "-wal", "-shm"] { unlink(copy + suffix) }
    }
    let output = Output(descriptor: descriptor, name: copy)
    while let chunk = try source.nextChunk() { try output.write(chunk) }
    try output.flush()
    try read(ForeignDatabase(path: copy), name: source.name, emit: emit)
  }

  private static func read(_ database: ForeignDatabase, name: String, emit: RecordSink) throws {
    // hn-data-fetcher keeps each item's JSON; its own time column has no zone.
    if let column = try database.columns(of: "hn_items").firstIndex(of: "item_json") {
      return try database.forEachRow(of: "hn_items") { number, row in
        try JSONDump.read(Array(row[column].utf8), line: number) { record in
          guard case .bad(_, let reason) = record else { return try emit(record) }
          try emit(.bad(place: "row \(number)", reason: reason))
        }
      }
    }
    guard let columns = ItemColumns(names: try database.columns(of: "items")) else {
      throw Failure("\(name) is an SQLite database with neither an 'items' nor an 'hn_items' table")
    }
    try database.forEachRow(of: "items") { try emit(columns.record(from: $1, place: "row \($0)")) }
  }
}
