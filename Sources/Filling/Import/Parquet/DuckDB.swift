import Basics
import Platform

/// DuckDB's command line, which reads and writes Parquet for us. It is given descriptors, never a file's name, which
/// it would take for a pattern or a URL.
package struct DuckDB: Sendable {
  /// What the SQL calls the two files.
  static let input = "'/dev/fd/3'"
  static let output = "'/dev/stdout'"
  /// The other cores are for storing, and nothing is ever to be downloaded or spilled.
  private static let settings = """
    SET threads = 1; SET autoinstall_known_extensions = false; SET temp_directory = '';
    """

  private static let longestCause = 200

  private let program: String

  /// The one that was installed with this program, or else the first on the path.
  package init() throws {
    let prefix = Files.folder(of: Files.folder(of: Files.resolved(CurrentProcess.executablePath)))
    let own = prefix + "/libexec/hnarchive/duckdb"
    guard let program = access(own, X_OK) == 0 ? own : CurrentProcess.program(named: "duckdb") else {
      throw Failure("DuckDB is needed for Parquet, and is not installed; see https://duckdb.org/install")
    }
    self.program = program
  }

  /// Runs SQL that reads `input` and writes `output`. `meanwhile` can feed it, if the input is a pipe.
  ///
  /// The output must be no pipe: DuckDB spins while one is full.
  func run(_ sql: String, input: Int32, output: Int32, meanwhile: () throws -> Void = {}) throws {
    let errors = try ScratchFile()
    let child = try Subprocess(
      script: "exec \"$@\" </dev/null",
      arguments: [program, "-init", "/dev/null", "-batch", "-bail", "-list", "-c", Self.settings + sql],
      descriptors: [STDOUT_FILENO: output, STDERR_FILENO: errors.descriptor, 3: input])
    let fed = Result { try meanwhile() }
    guard child.finish() else { throw Failure(Self.cause(in: try errors.bytes(at: 0, count: 2000))) }
    try fed.get()
  }

  /// It runs the program, which shows that it works.
  package func version() throws -> String {
    let output = try ScratchFile()
    try run("SELECT version()", input: output.descriptor, output: output.descriptor)
    return String(bytes: try output.bytes(at: 0, count: 100)).trimmed.lines.last ?? ""
  }

  static func quoted(name: String) -> String { "\"" + name.replacing("\"", with: "\"\"") + "\"" }

  private static func cause(in message: [UInt8]) -> String {
    let lines = String(bytes: message).lines.map(\.trimmed).filter { !$0.isEmpty }
    guard let line = lines.first(where: { $0.cut(at: "Error") != nil }) ?? lines.last else {
      return "DuckDB was stopped"
    }
    let cause = line.replacing(" " + input, with: "").replacing(" \"/dev/fd/3\"", with: "")
    // It may go on to quote a whole damaged value.
    return "DuckDB says: " + cause.prefix(longestCause) + (cause.count > longestCause ? "…" : "")
  }
}
