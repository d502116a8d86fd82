import Archive
import Basics
import HackerNews
import JSON
import Platform
import Settings
import Storage
import UserData

/// What a command works with.
final class Context {
  let arguments: Arguments
  let settings: Settings
  let console: Console
  let location: ArchiveLocation
  let calendar: Calendar
  private var mutes: MuteFilter?

  init(arguments: Arguments, settings: Settings) {
    self.arguments = arguments
    self.settings = settings
    console = Console(settings: settings)
    location = ArchiveLocation(path: settings[.db])
    calendar = settings.calendar
  }

  var wantsJSON: Bool { arguments.has("--json") }
  var isQuiet: Bool { arguments.has("--quiet") }

  func library(appliesMutes: Bool = true) throws -> Library {
    let library = try Library(location, appliesMutes: appliesMutes && !arguments.has("--no-mute"))
    library.revealsRemoved = arguments.has("--removed")
    mutes = library.mutes
    return library
  }

  /// Says how much the mutes kept out of whatever the command listed.
  func hintAtMutedItems() {
    guard let count = mutes?.takeHiddenCount(), count > 0 else { return }
    hint("Hid \(count.counting("muted item")); --no-mute shows \(count == 1 ? "it" : "them").")
  }

  /// An index from another release is rebuilt first.
  func searcher() throws -> Searcher {
    let library = try library()
    if try !library.hasCurrentIndex { _ = try writer() }
    return try Searcher(library)
  }

  /// The archive's one writer. If another process is writing, this waits for it or fails with exit code 75.
  func writer(waits: Bool = true, defersIndex: Bool = false) throws -> ArchiveWriter {
    try location.checkHeaders()
    var hasSaidSo = false
    while true {
      if let lock = try location.lock() {
        // Scripts count on there being two files. Without room for it, the archive can still be pruned.
        if !location.hasState { _ = try? FileFormat.state.openForWriting(location.statePath) }
        return try ArchiveWriter(location, holding: lock, defersIndex: defersIndex) {
          hint("\($0.rawValue); this happens once.")
        }
      }
      guard waits else {
        throw Failure("another sync or import is writing to \(location.path)", kind: .tryLater)
      }
      if !hasSaidSo { hint("Waiting for another sync or import to finish.") }
      hasSaidSo = true
      pause(seconds: 0.1)
    }
  }

  func hint(_ text: String) {
    if !isQuiet { console.hint(text) }
  }

  func warn(_ text: String) { hint("hnarchive: warning: \(text)") }

  /// Prints a command's one-line result, for people or as JSON.
  func report(_ text: String, json: JSONObject) throws {
    console.clearProgress()
    if wantsJSON { try console.print(json: json) } else if !isQuiet { try console.print(text) }
  }

  func notArchived(_ id: Int) -> Failure {
    Failure("item \(id) is not in the archive; 'hnarchive sync \(id)' gets it")
  }

  /// Replaces a file that the user named, unless it is one of the archive's own.
  func write(to path: String, fill: (Output) throws -> Void) throws {
    guard !location.owns(path) else {
      throw Failure.usage("\(path) is part of the archive; write to another file")
    }
    try Files.write(path, fill: fill)
  }

  /// Starts the pager for results that are meant for people.
  func page() throws {
    if !wantsJSON { try console.startPager() }
  }
}

/// Ends the program with a code, when all that there is to say has been said.
struct SilentExit: Error {
  let kind: Failure.Kind
}
