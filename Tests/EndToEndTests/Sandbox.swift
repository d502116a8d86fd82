import Basics
import Foundation
import HackerNews
import JSON
import Support
import Testing

struct Outcome {
  let code: Int32
  let output: String
  let errors: String

  var rows: [JSONValue] {
    get throws { try output.lines.dropLast().map { try JSONValue(parsing: $0) } }
  }

  var ids: [Int] {
    get throws { try rows.compactMap { $0["id"]?.integer } }
  }
}

/// A running program whose output goes to files, so that it never blocks on a pipe.
struct Child {
  let process: Process
  let outputPath: String

  /// A signal's exit code is its number, negated.
  func wait() throws -> Outcome {
    let deadline = Date(timeIntervalSinceNow: 240)
    while process.isRunning, Date() < deadline { usleep(2000) }
    send(SIGKILL)
    try #require(!process.isRunning, "never ended: \(process.arguments ?? [])")
    let sign: Int32 = process.terminationReason == .uncaughtSignal ? -1 : 1
    return Outcome(
      code: sign * process.terminationStatus, output: try contents(of: outputPath),
      errors: try contents(of: outputPath + ".err"))
  }

  func send(_ signal: Int32) { if process.isRunning { kill(process.processIdentifier, signal) } }
}

/// The release binary, with a home and an archive of its own. Its URLs never leave loopback.
final class Sandbox {
  static let binary =
    ProcessInfo.processInfo.environment["HNARCHIVE_TEST_BINARY"] ?? projectRoot + "/.build/release/hnarchive"

  let scratch: Scratch
  var environment: [String: String]
  private var runCount = 0

  init(server: StandIn? = nil) throws {
    scratch = try Scratch()
    let nowhere = "http://127.0.0.1:1"
    let path = URL(fileURLWithPath: Self.binary).deletingLastPathComponent().path
    environment = [
      "PATH": path + ":" + (ProcessInfo.processInfo.environment["PATH"] ?? ""), "HOME": scratch.folder,
      "LANG": "C.UTF-8", "TZ": "UTC",
      "HNARCHIVE_DB": scratch.path("archive.db"), "HNARCHIVE_NOW": String(mayDay + 2 * day),
      "HNARCHIVE_FIREBASE_URL": nowhere, "HNARCHIVE_ALGOLIA_URL": nowhere, "HNARCHIVE_SITE_URL": nowhere,
      "HF_ENDPOINT": nowhere,
    ].merging(server?.variables ?? [:]) { $1 }
  }

  convenience init(importing name: String) throws {
    try self.init()
    try succeed("import", fixture(name))
  }

  convenience init(items: [Item]) throws {
    try self.init()
    try succeed("import", try scratch.write("items.jsonl", items.jsonLines))
  }

  var archivePath: String { scratch.path("archive.db") }

  var now: Int {
    get { environment["HNARCHIVE_NOW"].flatMap { Int($0) } ?? 0 }
    set { environment["HNARCHIVE_NOW"] = String(newValue) }
  }

  func start(_ words: [String], program: String = binary) throws -> Child {
    runCount += 1
    let path = try scratch.write("runs/\(runCount)", "")
    let process = Process()
    process.executableURL = URL(fileURLWithPath: program)
    process.currentDirectoryURL = URL(fileURLWithPath: scratch.folder)
    (process.arguments, process.environment) = (words, environment)
    process.standardInput = FileHandle.nullDevice
    process.standardOutput = FileHandle(forWritingAtPath: path)
    process.standardError = FileHandle(forWritingAtPath: try scratch.write("runs/\(runCount).err", ""))
    // The threads that tests run on block signals, and a child would inherit that.
    var (none, blocked) = (sigset_t(), sigset_t())
    sigemptyset(&none)
    pthread_sigmask(SIG_SETMASK, &none, &blocked)
    defer { pthread_sigmask(SIG_SETMASK, &blocked, nil) }
    try process.run()
    return Child(process: process, outputPath: path)
  }

  func run(_ words: [String]) throws -> Outcome { try start(words).wait() }
  func run(_ words: String...) throws -> Outcome { try run(words) }

  @discardableResult func succeed(_ words: String..., sourceLocation: SourceLocation = #_sourceLocation)
    throws -> Outcome
  {
    let outcome = try run(words)
    try #require(outcome.code == 0, "\(words): \(outcome.errors)", sourceLocation: sourceLocation)
    return outcome
  }

  /// Runs a bash script in the sandbox's folder, with `hnarchive` on the path. It must end with `code`, unless that is nil.
  @discardableResult func shell(
    _ script: String, _ arguments: String..., code: Int32? = 0,
    sourceLocation: SourceLocation = #_sourceLocation
  ) throws -> Outcome {
    try shell(script, with: arguments, code: code, at: sourceLocation)
  }

  private func shell(_ script: String, with arguments: [String], code: Int32?, at place: SourceLocation)
    throws -> Outcome
  {
    let outcome = try start(
      ["bash", "-e", "-o", "pipefail", "-c", script, "bash"] + arguments, program: "/usr/bin/env"
    ).wait()
    if let code { try #require(outcome.code == code, "\(script): \(outcome)", sourceLocation: place) }
    return outcome
  }

  /// The ids that a command lists. It must succeed, or a crash would pass for an empty list.
  func ids(_ words: String..., sourceLocation: SourceLocation = #_sourceLocation) throws -> [Int] {
    let outcome = try run(words + ["--json"])
    try #require(outcome.code == 0, "\(words): \(outcome.errors)", sourceLocation: sourceLocation)
    return try outcome.ids
  }

  func status(_ field: String) throws -> Int? { try succeed("status", "--json").rows.first?[field]?.integer }

  func coverage(_ date: String) throws -> [String] {
    try succeed("status", date, "--json").rows.compactMap { $0["coverage"]?.string }
  }

  func storedIds() throws -> [Int] { try succeed("export").ids }

  /// Runs a bash script that must succeed, and returns what it printed.
  @discardableResult func script(
    _ text: String, _ arguments: String..., sourceLocation: SourceLocation = #_sourceLocation
  )
    throws -> String
  {
    try shell(text, with: arguments, code: 0, at: sourceLocation).output
  }

  /// Puts the files of a released format in place.
  func unpack(format version: String) throws {
    try script(
      "for name in archive.db archive.db.state; do gzip -dc \"$1/$name.gz\" > $name; done",
      fixture("formats/" + version))
  }

  func exported() throws -> [Item] { try succeed("export").rows.compactMap(Item.init(firebase:)) }
}

/// Polls until `condition` holds, and fails the test if it does not within a minute.
func eventually(
  _ what: @autoclosure () -> String, sourceLocation: SourceLocation = #_sourceLocation,
  _ condition: () throws -> Bool
) throws {
  let deadline = Date(timeIntervalSinceNow: 60)
  while try !condition() {
    try #require(Date() < deadline, "never happened: \(what())", sourceLocation: sourceLocation)
    usleep(20000)
  }
}
