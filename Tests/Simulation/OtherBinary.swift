import Archive
import Basics
import Foundation
import HackerNews
import JSON
import Platform
import Storage
import Support

/// Any build of hnarchive, run as a process against the model on a loopback port. It is how the simulation is
/// shown to fail on an earlier release. It takes real time, so it is a thousand times slower.
final class OtherBinary: Subject {
  /// A long outage is cut short by a kill, as an impatient user would.
  private static let longestRun = 10.0

  private let binary: String
  private let location: ArchiveLocation
  private let services: ModelServices
  private let server: LoopbackServer

  init(_ binary: String, location: ArchiveLocation, services: ModelServices) throws {
    self.binary = binary
    self.location = location
    self.services = services
    server = try LoopbackServer()
  }

  func perform(_ action: Action) throws -> Bool {
    let isSync = action.words.first == "sync"
    let limit =
      services.weather.maxSeconds.flatMap { isSync ? ["--max-time", "\(Int($0 * 20))ms"] : nil } ?? []
    let (code, rows) = try run(action.words + limit, killAfterRequests: services.weather.kill.map { 8 * $0 })
    return code == 0 && rows.first?["stopped_early"]?.boolean != true
  }

  func claims(for days: ClosedRange<Day>) throws -> [Day: DayCoverage.Level] {
    let levels = try run(["status", days.spelled]).rows.compactMap {
      $0["coverage"]?.string.flatMap(DayCoverage.Level.init)
    }
    return Dictionary(uniqueKeysWithValues: zip(days.reversed(), levels))
  }

  func problems() throws -> [String] {
    try run(["verify"]).rows.first?["problems"]?.elements?.compactMap(\.string) ?? ["verify failed"]
  }

  private func run(_ words: [String], killAfterRequests: Int? = nil) throws -> (
    code: Int32, rows: [JSONValue]
  ) {
    let outputPath = Files.folder(of: location.path) + "/output"
    try Files.write(outputPath) { _ in }
    let process = Process()
    process.executableURL = URL(fileURLWithPath: binary)
    process.arguments = words + ["--json"]
    process.environment = [
      "HOME": Files.folder(of: location.path), "HNARCHIVE_DB": location.path,
      "HNARCHIVE_NOW": String(services.localTime), "HNARCHIVE_FIREBASE_URL": server.origin + "/v0",
      "HNARCHIVE_ALGOLIA_URL": server.origin + "/api/v1", "HNARCHIVE_SITE_URL": server.origin,
      "HNARCHIVE_ALGOLIA_RATE": "100000000", "HNARCHIVE_TZ": "UTC",
    ]
    process.standardInput = FileHandle.nullDevice
    process.standardOutput = FileHandle(forWritingAtPath: outputPath)
    process.standardError = FileHandle.nullDevice
    try process.run()
    let start = monotonicSeconds()
    var requestsLeft = killAfterRequests ?? .max
    while process.isRunning {
      server.answerOne { target in
        requestsLeft -= 1
        return services.reply(to: target, after: monotonicSeconds() - start)
      }
      if requestsLeft <= 0 || monotonicSeconds() - start > Self.longestRun {
        kill(process.processIdentifier, SIGKILL)
      }
    }
    return (
      process.terminationStatus, try contents(of: outputPath).lines.compactMap { try? JSONValue(parsing: $0) }
    )
  }
}
