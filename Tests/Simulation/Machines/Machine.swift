import HackerNews
import Import
import Platform
import SQLite
import Storage
import UserData

/// What a user sees of their data on one machine.
struct Sight: Equatable {
  let bookmarks: [Bookmark]
  let mutes: [String]
  let read: [Int]
  /// The matches that each watch has yet to report, by its query.
  let waiting: [String: Set<Int>]

  /// Every tag and note.
  var texts: Set<String> {
    Set(bookmarks.flatMap { $0.tags + ($0.note ?? "").split(separator: "\n").map(String.init) })
  }
}

/// A state file with a clock of its own, beside an archive that is only a set of matching ids.
final class Machine {
  let state: UserState
  var matches: Set<Int> = []
  /// What the user saw before each step that can be undone, with the matches that the archive had then.
  var past: [(seen: Sight, matches: Set<Int>, isMerge: Bool)] = []
  private let connection: Connection
  private let exportPath: String

  init(path: String, clock: @escaping () -> Int) throws {
    let location = ArchiveLocation(path: path)
    state = try UserState(location, clock: clock)
    connection = try FileFormat.state.openForReading(location.statePath).connection
    exportPath = path + ".jsonl"
  }

  func sight(matches: Set<Int>? = nil) throws -> Sight {
    let news = try state.watches().map { ($0.query, try waiting(for: $0, among: matches)) }
    return Sight(
      bookmarks: try state.bookmarks(), mutes: try state.muteRules().map(\.text),
      read: try connection.integers("SELECT id FROM read_mark WHERE active"),
      waiting: Dictionary(news) { $0.union($1) })
  }

  func waiting(for watch: Watch, among matches: Set<Int>? = nil) throws -> Set<Int> {
    let lookup = ReportLookup(watch, in: connection) { MachinesHistory.postingTime(of: $0) > watch.added }
    return try (matches ?? self.matches).filter { try !lookup.contains($0) }
  }

  /// Every tag and note, those of removed bookmarks too.
  func keptTexts() throws -> Set<String> {
    Set(try connection.rows("SELECT value FROM bookmark_part WHERE active") { $0.text(0) ?? "" })
  }

  /// The state as another machine reads it from a file.
  func exported() throws -> [StateChange] {
    try Files.write(exportPath) { try StateFile.write(to: $0, forEachChange: state.forEachChange) }
    return try StateFile.read(try ByteSource(path: exportPath))
  }
}
