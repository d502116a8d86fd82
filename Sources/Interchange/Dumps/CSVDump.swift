import Basics
import HackerNews

/// Dumps in CSV, as BigQuery, ClickHouse and Kaggle publish them and as spreadsheets save them again.
struct CSVDump {
  private let delimiter: UInt8
  private let terminator: UInt8
  private let header: [String]
  private var columns: ItemColumns

  /// Looks for a header among a file's first lines; nil if there is none.
  init?(start lines: [ArraySlice<UInt8>], terminator: UInt8, dateOrder: Timestamp.FieldOrder?) {
    let candidates = lines.prefix(20).lazy.flatMap { line in
      ",;\t|".utf8.map { (delimiter: $0, header: CSVRecords.fields(of: line, delimiter: $0)) }
    }
    guard let (delimiter, header) = candidates.first(where: { ItemColumns(names: $0.header) != nil }),
      let columns = ItemColumns(names: header)
    else { return nil }
    self.delimiter = delimiter
    self.terminator = terminator
    self.header = header
    self.columns = columns
    let rows = lines.lazy.map { CSVRecords.fields(of: $0, delimiter: delimiter) }.filter {
      $0.count == header.count
    }
    // A date such as 5/28/2016 settles the order of all. Failing that, Kaggle's is known to be month first.
    self.columns.dateOrder =
      dateOrder ?? rows.compactMap(columns.evidentDateOrder).first
      ?? (header.contains("num_points") && delimiter == "," ? .monthFirst : nil)
  }

  func read(_ source: ByteSource, emit: RecordSink) throws {
    var records = CSVRecords(source, delimiter: delimiter, terminator: terminator)
    var hasPassedHeader = false
    while let record = try records.next() {
      switch record {
      case .fields(let fields, _) where fields == header: hasPassedHeader = true
      case _ where !hasPassedHeader: break
      case .bad(let line, let reason): try emit(.bad(line: line, reason))
      case .fields(let fields, _) where fields.allSatisfy { $0.allSatisfy(\.isWhitespace) }: break
      case .fields(let fields, let line):
        guard fields.count >= columns.neededCount,
          fields.dropFirst(header.count).allSatisfy(\.trimmed.isEmpty)
        else {
          try emit(.bad(line: line, "\(fields.count.counting("field")) where the header has \(header.count)"))
          continue
        }
        try emit(columns.record(from: fields, place: "line \(line)"))
      }
    }
  }
}
