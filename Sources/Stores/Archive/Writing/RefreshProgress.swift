import Basics
import HackerNews
import SQLite

/// How far a `sync --refresh` has come. What it has read again looks no different from what it has not, so
/// unlike any other sync it has to keep its place.
package struct RefreshProgress {
  /// The raw values are stored.
  package enum Pass: String {
    case items, listings, threads
  }

  private let connection: Connection
  private let request: String

  /// `request` tells one range and scope from another.
  package init(of request: String, writer: ArchiveWriter) {
    self.request = request
    connection = writer.connection
  }

  /// Those of the days that the pass has not done yet.
  package func remaining(_ days: ClosedRange<Day>, in pass: Pass) throws -> ClosedRange<Day>? {
    let firstDone = try connection.integer(
      "SELECT first_done FROM refresh WHERE request = ? AND pass = ?", request, pass.rawValue)
    return ClosedRange(
      from: days.lowerBound, through: firstDone.map { Day(number: $0 - 1) } ?? days.upperBound)
  }

  /// Notes that the pass has done this day and all later ones.
  package func note(_ pass: Pass, doneFrom day: Day) throws {
    try connection.run("REPLACE INTO refresh VALUES (?, ?, ?)", request, pass.rawValue, day.number)
  }

  /// The same request then starts from the beginning again.
  package func finish() throws { try connection.run("DELETE FROM refresh WHERE request = ?", request) }
}
