import Basics
import HackerNews
import Platform

/// A file of the public dump, as its `stats.csv` describes it.
package struct DumpMonth: Equatable, Sendable {
  package let days: ClosedRange<Day>
  package let itemCount: Int
  package let size: Int
  /// When the file was made, if that is known.
  package let madeAt: Int?

  /// Such as "2024-05".
  package var name: String { String(days.upperBound.description.prefix(7)) }

  package init?(year: Int, month: Int, itemCount: Int, size: Int, madeAt: Int?) {
    let amounts = 0...Item.validIds.upperBound
    guard (2006...9999).contains(year), let first = Day(year: year, month: month, day: 1),
      let days = ClosedRange(
        from: max(first, .launch), through: first.advanced(by: Day.length(ofMonth: month, in: year) - 1)),
      amounts.contains(itemCount), amounts.contains(size)
    else { return nil }
    self.days = days
    self.itemCount = itemCount
    self.size = size
    self.madeAt = madeAt
  }

  /// The months of a `stats.csv`, newest first. A row that makes no sense is left out, and so to the APIs.
  package static func list(in bytes: [UInt8], named name: String) throws -> [DumpMonth] {
    var records = CSVRecords(try ByteSource(name: name, bytes: bytes), delimiter: UInt8(ascii: ","))
    var rows: [[String]] = []
    while let record = try records.next() {
      if case .fields(let fields, _) = record { rows.append(fields.map(\.trimmed)) }
    }
    let header = rows.first?.map { $0.lowercased() } ?? []
    if let missing = ["year", "month", "count", "size_bytes"].first(where: { !header.contains($0) }) {
      throw Failure("\(name) has no column '\(missing)'")
    }
    if let last = rows.last, last.count < header.count, last.first?.wholeNumber != nil {
      throw Failure("\(name) is cut short")
    }
    let months = rows.dropFirst().compactMap { row -> DumpMonth? in
      let fields = Dictionary(zip(header, row)) { first, _ in first }
      func number(_ name: String) -> Int? { fields[name].flatMap { Cell.text($0).wholeNumber } }
      guard let year = number("year"), let month = number("month"), let count = number("count"),
        let size = number("size_bytes")
      else { return nil }
      let madeAt = fields["committed_at"].flatMap { try? Timestamp.parse($0) }
      return DumpMonth(year: year, month: month, itemCount: count, size: size, madeAt: madeAt)
    }
    guard !months.isEmpty else { throw Failure("\(name) lists no month") }
    // A month that was published again is listed again.
    let latest = Dictionary(months.map { ($0.days, $0) }) { _, later in later }
    return latest.values.sorted { $0.days.lowerBound > $1.days.lowerBound }
  }

  /// Turns all of its file into lines, so that damage anywhere shows before anything is stored.
  package func lines(inFileAt path: String, with duckDB: DuckDB) throws -> ItemLines {
    let file = try ParquetFile(
      path: path, name: "its file", duckDB: duckDB, scratchFolder: Files.folder(of: path))
    let missing = file.layout.missingNames
    guard missing.isEmpty else {
      throw Failure("its file has other columns, and lacks \(missing.joined(separator: ", "))")
    }
    return ItemLines(try file.lines(unlessAnyRow: Self.isImpossible))
  }

  /// Parquet has no checksums, and damage to a column of numbers often decodes.
  private static let isImpossible = """
    id < previous_id OR deleted::INTEGER > 1 OR dead::INTEGER > 1 OR TRY_CAST(type AS INTEGER) NOT BETWEEN 0 AND 5
      OR greatest(parent, poll) > 2 * id::BIGINT + 10000 OR greatest(abs(score::BIGINT), abs(descendants::BIGINT)) > 100000
    """
}
