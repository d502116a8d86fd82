import Archive
import Platform
import SQLite

/// A stretch of the matches of one expression in one index.
struct IndexQuery: Sendable {
  let index: SearchIndex
  let expression: String
  let isReversed: Bool
  var rowids: ClosedRange<Int>

  func select(_ column: String, in connection: Connection) throws -> Statement {
    let table = index.rawValue
    // SQLite checks each bound again for every row, and every rowid is negative.
    let isOpenEnded = rowids.upperBound >= -1
    let rows = try connection.statement(
      """
      SELECT \(column) FROM \(table) WHERE \(table) MATCH ? AND rowid >= ? \(isOpenEnded ? "" : "AND rowid <= ?")
      ORDER BY rowid \(isReversed ? "DESC" : "ASC")
      """
    ).bind(expression).bind(rowids.lowerBound)
    return try isOpenEnded ? rows : rows.bind(rowids.upperBound)
  }
}

/// A query's rowids, one by one. Once a walk has proved long, another thread can read on while this one looks at the
/// items. That one may see a later state of the archive, so it is only for walks that look each match up.
final class IndexRows {
  private static let batchSize = 2048

  private let query: IndexQuery
  private let cache: SearchCache
  private let own: Statement
  private var ownRowsLeft: Int
  private var ahead: Channel<Result<[Int], any Error>>?
  private var batch: [Int] = []
  private var position = 0

  init(_ query: IndexQuery, mayReadAhead: Bool, cache: SearchCache) throws {
    self.query = query
    self.cache = cache
    own = try query.select("rowid", in: cache.connection)
    ownRowsLeft = mayReadAhead ? cache.thresholds.rowsBeforeReadingAhead : .max
  }

  deinit { ahead?.close() }

  func next() throws -> Int? {
    guard let ahead else {
      guard try own.step() else { return nil }
      ownRowsLeft -= 1
      if ownRowsLeft == 0 { try readAhead(from: own[0]) }
      return own[0]
    }
    while position >= batch.count {
      try cache.connection.checkForInterrupt()
      guard let next = try ahead.receive()?.get() else { return nil }
      (batch, position) = (next, 0)
    }
    position += 1
    return batch[position - 1]
  }

  /// If the other thread cannot open the archive, this one goes on alone.
  private func readAhead(from rowid: Int) throws {
    let bounds =
      query.isReversed ? (query.rowids.lowerBound, rowid - 1) : (rowid + 1, query.rowids.upperBound)
    guard bounds.0 <= bounds.1 else { return }
    var rest = query
    rest.rowids = bounds.0...bounds.1
    let batches = Channel<Result<[Int], any Error>>(capacity: 8)
    _ = try Worker { [rest, path = cache.connection.path] in
      do { try Self.read(rest, at: path, into: batches) } catch { batches.send(.failure(error)) }
      batches.close()
    }
    guard case .success(let first) = batches.receive() else { return }
    cache.onShortcut?(.readingAhead)
    (ahead, batch) = (batches, first)
  }

  private static func read(
    _ query: IndexQuery, at path: String, into batches: Channel<Result<[Int], any Error>>
  )
    throws
  {
    let rows = try query.select("rowid", in: Connection(path: path, mode: .readOnly))
    var batch: [Int] = []
    while try rows.step() {
      batch.append(rows[0])
      guard batch.count == batchSize else { continue }
      guard batches.send(.success(batch)) else { return }
      batch.removeAll(keepingCapacity: true)
    }
    batches.send(.success(batch))
  }
}
