import Basics
import JSON
import Platform
import SQLite

/// Reads comments and their threads' rows on other threads, only to have them in the kernel's cache when they are
/// needed. A disk answers several reads at once in little more time than one.
enum Preload {
  private static let threadCount = 4
  private static let idsAtATime = 100
  /// Fewer take no time even from the disk.
  private static let fewestIds = 1000

  /// `body` is to look at the comments in the order of `ids`.
  static func comments<Result>(_ ids: [Int], at path: String, during body: () throws -> Result) rethrows
    -> Result
  {
    guard ids.count >= fewestIds else { return try body() }
    let waiting = Locked(ids.chunks(of: idsAtATime)[...])
    defer { waiting.withLock { $0 = [] } }
    for _ in 1...threadCount {
      // A failure only leaves the reading to `body`.
      _ = try? Worker(yieldsToOthers: true) {
        guard let connection = try? Connection(path: path, mode: .readOnly) else { return }
        while let chunk = waiting.withLock({ $0.popFirst() }),
          (try? touch(Array(chunk), in: connection)) != nil
        {}
      }
    }
    return try body()
  }

  private static func touch(_ ids: [Int], in connection: Connection) throws {
    try connection.run(
      """
      SELECT story.time, topics.size
      FROM json_each(?) JOIN item AS comment ON comment.id = value
      LEFT JOIN item AS story ON story.id = comment.story LEFT JOIN topics ON topics.story = comment.story
      """, ids.jsonBytes)
  }
}
