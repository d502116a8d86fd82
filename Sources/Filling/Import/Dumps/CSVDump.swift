import Basics
import HackerNews

/// Dumps in CSV, as BigQuery, ClickHouse and Kaggle publish them and as spreadsheets save them again.
struct CSVDump {
  private let delimiter: UInt8
  private let terminator: UInt8
  private let header: [String]
  private let sample: ArraySlice<ArraySlice<UInt8>>
  private let isEscaped: Bool

  /// Nil if none of the lines is a header. `sample` is the file's first lines.
  init?(
    headerAmong lines: [ArraySlice<UInt8>], sample: ArraySlice<ArraySlice<UInt8>>, terminator: UInt8,
    hasEscapes: Bool?
  ) {
    let candidates = lines.lazy.flatMap { line in
      ",;\t|".utf8.map { (delimiter: $0, header: CSVRecords.fields(of: line, delimiter: $0)) }
    }
    guard let (delimiter, header) = candidates.first(where: { DumpTable.isHeader($0.header) }) else {
      return nil
    }
    self.delimiter = delimiter
    self.terminator = terminator
    self.header = header
    self.sample = sample
    let titles = header.indices.filter { Column(header[$0]).field == .title }
    let hasUnquotedHeader = delimiter == "\t" && lines.contains { TabEscapes.fields(of: $0) == header }
    isEscaped = hasUnquotedHeader && hasEscapes ?? TabEscapes.areUsed(in: sample, singleLineColumns: titles)
  }

  var format: String { isEscaped ? "TSV with backslash escapes" : delimiter == "\t" ? "TSV" : "CSV" }

  func read(_ source: ByteSource, into sink: DumpSink) throws {
    let table = DumpTable(names: header, sink: sink)
    // A date such as 5/28/2016 settles the order of all. Failing that, Kaggle's is known to be month first.
    let rows = sample.lazy.map { CSVRecords.fields(of: $0, delimiter: delimiter) }.filter {
      $0.count == header.count
    }
    let isKaggle = header.contains("num_points") && delimiter == ","
    sink.options.dateOrder =
      sink.options.dateOrder ?? rows.compactMap(table.evidentDateOrder).first
      ?? (isKaggle ? .monthFirst : nil)

    var records = CSVRecords(source, delimiter: delimiter, terminator: terminator, isEscaped: isEscaped)
    var hasPassedHeader = false
    while let record = try records.next() {
      switch record {
      case .fields(let fields, _) where fields == header: hasPassedHeader = true
      case _ where !hasPassedHeader: break
      case .bad(let line, let reason): try sink.refuse(reason, at: "line \(line)")
      case .fields(let fields, _) where fields.allSatisfy { $0.allSatisfy(\.isWhitespace) }: break
      case .fields(let fields, let line):
        if fields.count >= table.neededCount, fields.dropFirst(header.count).allSatisfy(\.trimmed.isEmpty) {
          try table.read(fields, at: "line \(line)")
        } else {
          try sink.refuse(
            "\(fields.count.counting("field")) where the header has \(header.count)", at: "line \(line)")
        }
      }
    }
  }
}
