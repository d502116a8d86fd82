import Basics
import CSQLite

/// A prepared statement, and the row that it stands on.
package final class Statement {
  fileprivate let handle: OpaquePointer
  private let sql: String
  private let connection: Connection
  private var boundCount: Int32 = 0

  init(handle: OpaquePointer, sql: String, connection: Connection) {
    self.handle = handle
    self.sql = sql
    self.connection = connection
  }

  deinit { connection.recycle(handle, sql: sql) }

  /// Starts over, ready for new values.
  @discardableResult package func reset() -> Statement {
    sqlite3_reset(handle)
    boundCount = 0
    return self
  }

  /// Binds the next parameter.
  @discardableResult package func bind(_ value: some Bindable) throws -> Statement { try bind(next: value) }

  // A load binds these for every item, and from another module the generic one takes several times as long.
  @discardableResult package func bind(_ value: Int?) throws -> Statement { try bind(next: value) }
  @discardableResult package func bind(_ value: String?) throws -> Statement { try bind(next: value) }
  @discardableResult package func bind(_ value: [UInt8]?) throws -> Statement { try bind(next: value) }

  func bind(_ values: [any Bindable]) throws -> Statement {
    for value in values { try bind(value) }
    return self
  }

  @inline(__always) private func bind(next value: some Bindable) throws -> Statement {
    boundCount += 1
    let code = value.bind(to: self, at: boundCount)
    if code != SQLITE_OK { try connection.check(code, sql: sql) }
    return self
  }

  /// Moves to the next row, and says whether there is one.
  package func step() throws -> Bool {
    let code = sqlite3_step(handle)
    if code != SQLITE_ROW, code != SQLITE_DONE { try connection.check(code, sql: sql) }
    return code == SQLITE_ROW
  }

  package func run() throws {
    while try step() {}
    reset()
  }

  package func rows<Row>(_ read: (Statement) throws -> Row) throws -> [Row] {
    var result: [Row] = []
    while try step() { result.append(try read(self)) }
    reset()
    return result
  }

  package var columnNames: [String] {
    (0..<sqlite3_column_count(handle)).map {
      sqlite3_column_name(handle, $0).map { String(cString: $0) } ?? ""
    }
  }

  /// A column as an integer, with 0 for NULL.
  package subscript(column: Int) -> Int { Int(sqlite3_column_int64(handle, Int32(column))) }

  package func integer(_ column: Int) -> Int? {
    sqlite3_column_type(handle, Int32(column)) == SQLITE_NULL ? nil : self[column]
  }

  /// Lends a blob's bytes, without copying them.
  package func withBlob<Result>(_ column: Int, _ body: (UnsafeRawBufferPointer) -> Result) -> Result {
    let start = sqlite3_column_blob(handle, Int32(column))
    return body(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(handle, Int32(column)))))
  }

  /// A column as text, NULs included.
  package func text(_ column: Int) -> String? {
    guard let start = sqlite3_column_text(handle, Int32(column)) else { return nil }
    return String(bytes: ByteView(start: start, count: Int(sqlite3_column_bytes(handle, Int32(column)))))
  }
}

/// A value for a statement's parameter.
package protocol Bindable {
  func bind(to statement: Statement, at index: Int32) -> Int32
}

extension Int: Bindable {
  package func bind(to statement: Statement, at index: Int32) -> Int32 {
    sqlite3_bind_int64(statement.handle, index, Int64(self))
  }
}

extension Bool: Bindable {
  package func bind(to statement: Statement, at index: Int32) -> Int32 {
    (self ? 1 : 0).bind(to: statement, at: index)
  }
}

extension String: Bindable {
  package func bind(to statement: Statement, at index: Int32) -> Int32 {
    withBytes { hn_sqlite_bind_text(statement.handle, index, $0.baseAddress, Int32($0.count)) }
  }
}

/// UTF-8 text that never had to become a `String`.
extension [UInt8]: Bindable {
  package func bind(to statement: Statement, at index: Int32) -> Int32 {
    hn_sqlite_bind_text(statement.handle, index, self, Int32(count))
  }
}

extension UnsafeRawBufferPointer: Bindable {
  package func bind(to statement: Statement, at index: Int32) -> Int32 {
    hn_sqlite_bind_blob(statement.handle, index, baseAddress, Int32(count))
  }
}

extension Optional: Bindable where Wrapped: Bindable {
  package func bind(to statement: Statement, at index: Int32) -> Int32 {
    self?.bind(to: statement, at: index) ?? sqlite3_bind_null(statement.handle, index)
  }
}
