import Basics
import CSQLite

/// A connection to an SQLite file. It belongs to one thread at a time.
package final class Connection {
  package enum Mode {
    case readOnly, readWrite, create
  }

  static let lockPatience = 30.0
  private static let isConfigured: Bool = hn_sqlite_disable_memory_statistics() == SQLITE_OK

  package static var libraryVersion: String { String(cString: sqlite3_libversion()) }
  package static var isLibraryFit: Bool {
    sqlite3_libversion_number() >= 3_040_000 && sqlite3_compileoption_used("ENABLE_FTS5") == 1
  }

  package let path: String
  let handle: OpaquePointer
  private var idleStatements: [String: OpaquePointer] = [:]
  private var shouldInterrupt: (() -> Bool)?
  /// A commit that leaves so many pages in the write-ahead log moves them into the file.
  package var pagesPerCheckpoint = 1000
  /// How many commits have added to the write-ahead log.
  package internal(set) var loggedCommits = 0

  /// `parameters` are SQLite's URI parameters, such as "immutable=1". A nil path is a database in memory.
  package init(path: String?, mode: Mode, parameters: String = "") throws {
    _ = Self.isConfigured
    let access: Int32 =
      switch mode {
      case .readOnly: SQLITE_OPEN_READONLY
      case .readWrite: SQLITE_OPEN_READWRITE
      case .create: SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
      }
    var opened: OpaquePointer?
    let name = path.map { Self.uri(for: $0, parameters: parameters) } ?? ":memory:"
    let code = sqlite3_open_v2(name, &opened, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nil)
    guard code == SQLITE_OK, let opened else {
      defer { sqlite3_close(opened) }
      throw DatabaseError(code: code, handle: opened, path: path ?? name, sql: nil)
    }
    self.path = path ?? name
    handle = opened
    sqlite3_extended_result_codes(handle, 1)
    // Apple's SQLite would leave the log behind, by which we tell that a file is in use.
    var keepsLog: Int32 = 0
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &keepsLog)
    waitForLocks(seconds: Self.lockPatience)
    takeOverCheckpoints()
  }

  deinit {
    for statement in idleStatements.values { sqlite3_finalize(statement) }
    sqlite3_close_v2(handle)
  }

  /// A URI that names exactly this file, whatever characters the path has.
  package static func uri(for path: String, parameters: String = "") -> String {
    "file:\(path.hasPrefix("/") ? "//" : "./")\(path.percentEncoded(keeping: "/"))?\(parameters)"
  }

  /// Rows that the last statement changed.
  package var changes: Int { Int(sqlite3_changes(handle)) }

  /// Rows that all statements have changed, those of virtual tables' own included.
  package var totalChanges: Int { Int(sqlite3_total_changes(handle)) }

  package var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }

  /// Whether the next read sees the files as they are then. A statement that stands on a row prevents that, as
  /// a transaction does.
  package var isAtRest: Bool { !isInTransaction && sqlite3_txn_state(handle, nil) == SQLITE_TXN_NONE }

  /// Lets a file be read that is shorter than its header says. Apple's SQLite starts in a mode that ignores the pragma.
  package func overlookDamage() throws {
    hn_sqlite_leave_defensive_mode(handle)
    try execute(script: "PRAGMA writable_schema = ON")
  }

  package func waitForLocks(seconds: Double) {
    sqlite3_busy_timeout(handle, Int32(seconds * 1000))
  }

  /// Makes running statements fail with `isInterrupt` as soon as `test` returns true.
  package func interrupt(when test: (() -> Bool)?) {
    shouldInterrupt = test
    guard test != nil else { return sqlite3_progress_handler(handle, 0, nil, nil) }
    sqlite3_progress_handler(
      handle, 200,
      { context in
        context.flatMap { Unmanaged<Connection>.fromOpaque($0).takeUnretainedValue().shouldInterrupt?() }
          == true ? 1 : 0
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  /// For a wait outside SQLite, which an interrupt should end too.
  package func checkForInterrupt() throws {
    if shouldInterrupt?() == true {
      throw DatabaseError(code: SQLITE_INTERRUPT, handle: nil, path: path, sql: nil)
    }
  }

  /// Runs any number of statements that take no values.
  package func execute(script: String) throws {
    try check(sqlite3_exec(handle, script, nil, nil, nil), sql: script)
  }

  /// A prepared statement. It returns to the connection's cache when released.
  package func statement(_ sql: String) throws -> Statement {
    var prepared = idleStatements.removeValue(forKey: sql)
    if prepared == nil { try check(sqlite3_prepare_v2(handle, sql, -1, &prepared, nil), sql: sql) }
    guard let prepared else { throw DatabaseError(code: SQLITE_MISUSE, handle: nil, path: path, sql: sql) }
    return Statement(handle: prepared, sql: sql, connection: self)
  }

  package func run(_ sql: String, _ values: any Bindable...) throws {
    try statement(sql).bind(values).run()
  }

  package func rows<Row>(_ sql: String, _ values: any Bindable..., read: (Statement) throws -> Row) throws
    -> [Row]
  {
    try statement(sql).bind(values).rows(read)
  }

  /// The first column of the first row.
  package func integer(_ sql: String, _ values: any Bindable...) throws -> Int? {
    let statement = try statement(sql).bind(values)
    return try statement.step() ? statement.integer(0) : nil
  }

  /// The first column of every row.
  package func integers(_ sql: String, _ values: any Bindable...) throws -> [Int] {
    try statement(sql).bind(values).rows { $0[0] }
  }

  /// Commits all that `body` writes, or nothing if it throws. Inside another transaction, it joins that one.
  package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
    try enclose(begin: "BEGIN IMMEDIATE", body)
  }

  /// Lets all of `body`'s reads see one state of the file.
  package func snapshot<Result>(_ body: () throws -> Result) throws -> Result {
    try enclose(begin: "BEGIN", body)
  }

  func check(_ code: Int32, sql: String?) throws {
    if code != SQLITE_OK { throw DatabaseError(code: code, handle: handle, path: path, sql: sql) }
  }

  func recycle(_ statement: OpaquePointer, sql: String) {
    sqlite3_reset(statement)
    if let spare = idleStatements.updateValue(statement, forKey: sql) { sqlite3_finalize(spare) }
  }

  private func enclose<Result>(begin: String, _ body: () throws -> Result) throws -> Result {
    guard !isInTransaction else { return try body() }
    try runUninterrupted(begin)
    do {
      let result = try body()
      try runUninterrupted("COMMIT")
      return result
    } catch {
      // SQLite has already rolled back after some errors; the first error is the one to report.
      if isInTransaction { try? runUninterrupted("ROLLBACK") }
      throw error
    }
  }

  /// An interrupted BEGIN or COMMIT can take effect and still fail, which would hide where the transaction is.
  private func runUninterrupted(_ sql: String) throws {
    let test = shouldInterrupt
    shouldInterrupt = nil
    defer { shouldInterrupt = test }
    try run(sql)
  }
}
