import Basics
import HackerNews
import Platform

/// What a dump's record turned out to be.
package enum DumpRecord: Equatable, Sendable {
  case item(Item)
  /// `place` is such as "line 12".
  case bad(place: String, reason: String)
  /// A field that could not be read, of an item that is kept.
  case badField(place: String, reason: String)
}

/// What the user says about a dump that does not show it.
package struct DumpOptions: Sendable {
  package var dateOrder: Timestamp.FieldOrder?
  /// Whether a tab-separated file has backslash escapes.
  package var hasEscapes: Bool?

  package init(dateOrder: Timestamp.FieldOrder? = nil) { self.dateOrder = dateOrder }
}

/// How a dump was understood.
package struct DumpSummary: Equatable, Sendable {
  /// Such as "JSON Lines".
  package let format: String
  package let itemCount: Int
  package let undatedStories: Int
  /// Whether the ids run 1, 2, 3 at dates when the site's were far higher.
  package let mayHaveRowNumbers: Bool
  /// The columns that had values which no item got.
  package let unreadColumns: [String]
  package let unreadTables: [String]
}

/// Reads items from a dump of any known format. It fails if there are records, and none is an item.
package enum DumpReader {
  /// A title or a comment may stand above the data, up to this many lines.
  private static let preambleLimit = 20

  static func read(_ file: RawFile, options: DumpOptions, emit: (DumpRecord) throws -> Void) throws
    -> DumpSummary
  {
    try DumpSink.collect(from: file.name, options: options, emit: emit) { sink in
      switch file.kind {
      case .sqlite: try SQLiteDump.read(file, into: sink)
      case .parquet: try ParquetDump.read(file, into: sink)
      case .text, .packed: try read(ByteSource(file), into: sink)
      }
    }
  }

  /// Reads the formats that are text.
  @discardableResult package static func read(
    _ source: ByteSource, options: DumpOptions, emit: (DumpRecord) throws -> Void
  ) throws -> DumpSummary {
    try DumpSink.collect(from: source.name, options: options, emit: emit) { try read(source, into: $0) }
  }

  /// Returns the format's name.
  private static func read(_ source: ByteSource, into sink: DumpSink) throws -> String {
    let start = source.peek(1 << 20)
    let terminator = start.lineTerminator
    let rawLines = start.split(separator: terminator)
    let lines = rawLines.lazy.filter { !$0.allSatisfy(\.isSpace) }
    let opening = Array(lines.prefix(preambleLimit + 1).map { $0.drop(while: \.isSpace) })
    guard !opening.isEmpty else {
      while try source.nextChunk() != nil {}
      return "an empty file"
    }
    let jsonStart = opening.firstIndex(where: opensJSON)
    let isCut = start.count == 1 << 20
    if let csv = CSVDump(
      headerAmong: Array(lines.prefix(jsonStart ?? opening.count)), sample: rawLines.dropLast(isCut ? 1 : 0),
      terminator: terminator, hasEscapes: sink.options.hasEscapes)
    {
      try csv.read(source, into: sink)
      return csv.format
    }
    guard let jsonStart else {
      if String(bytes: start).cut(at: "news.ycombinator.com/item") != nil || start.starts(with: "<".utf8) {
        throw UnknownFormat(
          description:
            "\(source.name) is no dump of items; if it has bookmarks, 'hnarchive bookmarks import' reads those"
        )
      }
      throw UnknownFormat(
        description:
          "\(source.name) is in no format that hnarchive knows: it is not JSON, Parquet or SQLite, nor CSV "
          + "with a header that names 'id' and other fields of an item")
    }
    let first = opening[jsonStart]
    // An object over several lines goes on with a member's name; JSON Lines goes on with another object.
    let isIndented = opening[safe: jsonStart + 1]?.starts(with: "\"".utf8) == true
    let isOneLongLine = isCut && opening.count == 1
    guard first.starts(with: "{".utf8) || first.starts(with: "null".utf8), !isIndented, !isOneLongLine else {
      try JSONDump(sink).readValues(source)
      return "JSON"
    }
    try JSONDump(sink).readLines(source, terminator: terminator)
    return opening.count > 1 ? "JSON Lines" : "JSON"
  }

  /// Also as a script has it: `var entries = […]`.
  private static func opensJSON(_ line: ArraySlice<UInt8>) -> Bool {
    func opensValue(_ text: ArraySlice<UInt8>) -> Bool {
      let marks = text.lazy.filter { !$0.isSpace }
      guard let first = marks.first, first == "{" || first == "[" else { return false }
      return first == "{" || marks.dropFirst().first?.isLetter != true || text.starts(with: "[null".utf8)
    }
    if opensValue(line) || line.starts(with: "null".utf8) { return true }
    guard let equals = line.prefix(60).firstIndex(where: { $0 == "=" }) else { return false }
    return !line[..<equals].contains { ",;\t|".utf8.contains($0) } && opensValue(line[(equals + 1)...])
  }
}
