import Basics
import Foundation
import HackerNews
import JSON
import Support

/// The project's stand-in server, on a free loopback port. It ends when this object does.
final class StandIn {
  private let scratch: Scratch
  private let process = Process()
  private let input = Pipe()
  private let output = Pipe()
  private(set) var variables: [String: String] = [:]

  init(_ items: [Item] = [], fixture name: String? = nil) throws {
    scratch = try Scratch()
    let path = try name.map(fixture) ?? scratch.write("items.jsonl", items.jsonLines)
    process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
    process.arguments = ["python3", "-m", "standin", path, "--control"]
    process.currentDirectoryURL = URL(fileURLWithPath: projectRoot + "/scripts/python")
    (process.standardInput, process.standardOutput) = (input, output)
    try process.run()
    for case let (name, value)? in try readLine().split(separator: " ").map({ $0.cut(at: "=") }) {
      variables[name] = value
    }
  }

  deinit { if process.isRunning { kill(process.processIdentifier, SIGKILL) } }

  var origin: String { variables["HNARCHIVE_SITE_URL"] ?? "" }

  /// Changes settings (see `Service` in the server), and returns what was requested since the last call.
  @discardableResult func set(_ settings: JSONObject = [:]) throws -> JSONValue {
    try input.fileHandleForWriting.write(contentsOf: settings.jsonBytes + [10])
    return try JSONValue(parsing: try readLine())
  }

  func put(_ items: [Item]) throws { try set(["items": items.map(\.firebaseJSON)]) }

  /// Requests since the last call.
  func requests() throws -> (firebase: Int, algolia: Int) {
    let counts = try set()
    return (counts["firebase"]?.integer ?? 0, counts["algolia"]?.integer ?? 0)
  }

  /// Sets the clock of the site and of the sandboxes.
  func travel(to time: Int, _ sandboxes: Sandbox...) throws {
    try set(["now": time])
    for sandbox in sandboxes { sandbox.now = time }
  }

  private func readLine() throws -> String {
    var line = Data()
    while line.last != 10 {
      let data = output.fileHandleForReading.availableData
      guard !data.isEmpty else { throw Failure("the stand-in server ended") }
      line += data
    }
    return String(bytes: line.dropLast())
  }
}

/// JSON written out by hand, for fractions.
struct RawJSON: JSONWritable {
  let text: String
  init(_ text: String) { self.text = text }
  func writeJSON(to bytes: inout [UInt8]) { bytes.append(text: text) }
}

extension StandIn {
  /// Replaces the site's pages. Each is a body, or an object as `Service` in the server describes.
  func serve(_ pages: [String: any JSONWritable]) throws {
    var all = JSONObject()
    for (path, page) in pages { all.add(path, page as? JSONObject ?? ["body": page]) }
    try set(["pages": all])
  }

  /// The requests for pages since the last call. `unanswered` counts those that were open when each came.
  func pageRequests() throws -> [(target: String, head: String, ms: Int, unanswered: Int)] {
    try (set()["log"]?.elements ?? []).map {
      (
        $0["target"]?.string ?? "", $0["head"]?.string ?? "", $0["ms"]?.integer ?? 0,
        $0["unanswered"]?.integer ?? 0
      )
    }
    .filter { !$0.target.hasPrefix("/v0/") && !$0.target.hasPrefix("/api/") }
  }
}
