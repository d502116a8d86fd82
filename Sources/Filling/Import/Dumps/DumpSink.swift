import Basics
import HackerNews
import JSON

/// Takes one file's records, whatever its format, and passes on their items and their faults.
final class DumpSink {
  /// Before its first item, a file may have this many records that are not from Hacker News.
  private static let patience = 100

  let name: String
  var columns = Columns()
  var options: DumpOptions
  /// Whether a wrapper says that its records are from Hacker News.
  var namesTheSite = false
  var unreadTables: [String] = []
  /// An item's replies in the site's order, if the file has them apart from the items.
  var replyOrder: ((Int) throws -> [Int]?)?
  private(set) var itemCount = 0
  private(set) var faultCount = 0
  private let emit: (DumpRecord) throws -> Void
  private var recordCount = 0
  private var undatedCount = 0
  private var rowCounting = RowCounting()
  /// Records that call the whole file into question, until an item shows that they are only bad records.
  private var doubts: [(place: String, reason: String)] = []
  /// The items by the file's own row numbers, if it has such beside the site's ids.
  private var postsByRow: [Int: Int] = [:]
  private var repliesByRow: [Int: Int] = [:]

  /// `read` returns the format's name.
  static func collect(
    from name: String, options: DumpOptions, emit: (DumpRecord) throws -> Void,
    read: (DumpSink) throws -> String
  ) throws -> DumpSummary {
    try withoutActuallyEscaping(emit) { emit in
      let sink = DumpSink(name: name, options: options, emit: emit)
      return try sink.summary(format: try read(sink))
    }
  }

  private init(name: String, options: DumpOptions, emit: @escaping (DumpRecord) throws -> Void) {
    self.name = name
    self.options = options
    self.emit = emit
  }

  /// In a table, a field that makes no sense may mean that the row's fields are shifted, so it costs the item.
  @discardableResult func take(
    _ record: Record, in surroundings: Surroundings, isTableRow: Bool, at place: @autoclosure () -> String
  ) throws -> Item? {
    recordCount += 1
    let isVouchedFor = namesTheSite || surroundings.parent != nil
    guard record.couldBeItem || (isVouchedFor && record.bookmarkColumn == nil) else {
      try doubt(Self.whyForeign(record), at: place())
      return nil
    }
    let reading = ItemReading(record, in: surroundings, dateOrder: options.dateOrder)
    guard var item = reading.item, !(isTableRow && !reading.faults.isEmpty) else {
      try reading.faults.isEmpty ? doubt("it has no id", at: place()) : refuse(reading.faults[0], at: place())
      return nil
    }
    guard !isRanked(item, by: record) else {
      try doubt("its id only counts the rows, and no field has the id on Hacker News", at: place())
      return nil
    }
    if !record.isVerbatim, let objection = RowCounting.objection(toReply: item) {
      try doubt(objection, at: place())
      return nil
    }
    if let order = replyOrder, item.kids == nil { item.kids = try order(item.id) }
    if let row = reading.rowNumber { translateRowNumbers(in: &item, row: row, record: record) }
    for column in record.strangers { column.hasUnreadValue = true }
    try reportDoubts()
    itemCount += 1
    if item.time == nil, item.isPost, item.title != nil { undatedCount += 1 }
    rowCounting.note(item, inRow: recordCount, isVerbatim: record.isVerbatim)
    if itemCount == RowCounting.openingCount, rowCounting.isEvident { throw RowNumbers(name: name) }
    try emit(.item(item))
    for fault in reading.faults { try emit(.badField(place: place(), reason: fault)) }
    return item
  }

  /// Whether enough items have come for the file to be taken as one of Hacker News, with its ids.
  var hasJudgedFile: Bool { itemCount >= RowCounting.openingCount }

  func take(plain item: Item) throws {
    recordCount += 1
    itemCount += 1
    rowCounting.note(item, inRow: recordCount, isVerbatim: true)
    try emit(.item(item))
  }

  func refuse(_ reason: String, at place: String) throws {
    faultCount += 1
    try emit(.bad(place: place, reason: reason))
  }

  /// Refuses a value that is no record at all.
  func refuseStray(_ value: JSONValue, at place: String) throws {
    guard value.itemId != nil else { return try refuse("not an item", at: place) }
    try doubt(
      "it is only an id; 'hnarchive sync ID' fetches an item, and 'bookmarks import' reads lists of ids",
      at: place)
  }

  /// Notes a `null`, which is what Firebase answers for an id without an item.
  func passOverNull() { recordCount += 1 }

  private func doubt(_ reason: String, at place: String) throws {
    guard itemCount == 0 else { return try refuse(reason, at: place) }
    faultCount += 1
    doubts.append((place, reason))
    if doubts.count >= Self.patience { throw refusal }
  }

  private func reportDoubts() throws {
    for (place, reason) in doubts { try emit(.bad(place: place, reason: reason)) }
    doubts = []
  }

  private var refusal: Failure {
    let cause = doubts.first.map { "; at \($0.place), \($0.reason)" } ?? ""
    let hasOnlyBadRecords = doubts.isEmpty && faultCount > 0
    return Failure(
      hasOnlyBadRecords ? "no record of \(name) could be read" : "\(name) has no Hacker News items\(cause)")
  }

  private func summary(format: String) throws -> DumpSummary {
    guard itemCount > 0 || recordCount + faultCount == 0 else { throw refusal }
    if itemCount < RowCounting.openingCount, rowCounting.isEvident { throw RowNumbers(name: name) }
    return DumpSummary(
      format: format, itemCount: itemCount, undatedStories: undatedCount,
      mayHaveRowNumbers: rowCounting.isSuspected,
      unreadColumns: columns.unreadNames, unreadTables: unreadTables)
  }

  private static func whyForeign(_ record: Record) -> String {
    if let column = record.bookmarkColumn {
      return "'\(column.name)' makes it look like a bookmark; 'hnarchive bookmarks import' reads those"
    }
    let names = record.oddColumns.prefix(3).map { "'\($0.name)'" }.joined(separator: ", ")
    return
      "it has \(names), and nothing that marks an item of Hacker News, such as 'by', 'descendants' or 'type'"
  }

  /// Scrapers of the front page number its stories from 1, and know no time.
  private func isRanked(_ item: Item, by record: Record) -> Bool {
    guard item.time == nil, item.id == recordCount || item.id == recordCount - 1 else { return false }
    let hasCounts = item.score != nil || item.descendants != nil
    return hasCounts && item.url != nil && !record.isVerbatim && !record.has(.type)
  }

  /// A file that numbers its own rows may refer to them by those numbers.
  private func translateRowNumbers(in item: inout Item, row: Int, record: Record) {
    guard item.isComment else { return postsByRow[row] = item.id }
    repliesByRow[row] = item.id
    let id = item.id
    func translated(_ reference: Int?, _ field: ItemField, by rows: [Int: Int]) -> Int? {
      // No reply comes so long after what it answers that the site's ids have doubled.
      guard let reference, reference < id / 2 else { return reference }
      if rows[reference] == nil {
        for value in record.values where value.field == field { value.column.hasUnreadValue = true }
      }
      return rows[reference]
    }
    item.story = translated(item.story, .story, by: postsByRow)
    item.parent = translated(item.parent, .parent, by: repliesByRow)
  }
}
