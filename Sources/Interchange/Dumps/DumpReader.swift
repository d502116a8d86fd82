import Basics
import HackerNews
import JSON
import Platform

/// What a dump's record turned out to be.
package enum DumpRecord: Equatable, Sendable {
  case item(Item)
  /// `place` is such as "line 12".
  case bad(place: String, reason: String)

  static func bad(line: Int, _ reason: some CustomStringConvertible) -> DumpRecord {
    .bad(place: "line \(line)", reason: reason.description)
  }

  static func tooLarge(line: Int) -> DumpRecord { .bad(line: line, "the record is larger than 64 MB") }
}

typealias RecordSink = (DumpRecord) throws -> Void

/// Reads items from a dump of any known format.
package enum DumpReader {
  package static func read(path: String, dateOrder: Timestamp.FieldOrder?, emit: (DumpRecord) throws -> Void)
    throws
  {
    let source = try ByteSource(path: path)
    guard source.peek(16).starts(with: SQLiteDump.magic) else {
      return try read(source, dateOrder: dateOrder, emit: emit)
    }
    try SQLiteDump.read(path: path, source: source, emit: emit)
  }

  /// Reads the formats that are text.
  package static func read(
    _ source: ByteSource, dateOrder: Timestamp.FieldOrder?, emit: (DumpRecord) throws -> Void
  ) throws {
    let start = source.peek(1 << 20)
    let terminator = start.lineTerminator
    let lines = start.split(separator: terminator).map { $0.drop(while: \.isSpace) }.filter { !$0.isEmpty }
    guard let first = lines.first else {
      while try source.nextChunk() != nil {}
      return
    }
    func opensObject(_ line: ArraySlice<UInt8>) -> Bool { line.starts(with: "{".utf8) }
    let isScript = first.starts(with: "var ".utf8) && first.prefix(60).contains { $0 == "=" }
    // An object over several lines goes on with a member's name; JSON Lines goes on with another object.
    let isIndented = opensObject(first) && lines[safe: 1]?.starts(with: "\"".utf8) == true
    if first.starts(with: "[".utf8) || isScript || isIndented {
      try JSONDump.readValues(source, emit: emit)
    } else if !opensObject(first),
      let csv = CSVDump(start: lines, terminator: terminator, dateOrder: dateOrder)
    {
      try csv.read(source, emit: emit)
    } else if lines.prefix(20).contains(where: { opensObject($0) || $0.starts(with: "null".utf8) }) {
      try JSONDump.readLines(source, terminator: terminator, emit: emit)
    } else {
      throw Failure(
        "\(source.name) is in no format that hnarchive knows: it is not JSON or SQLite, nor CSV with a header "
          + "that names 'id' and other fields of an item")
    }
  }
}
