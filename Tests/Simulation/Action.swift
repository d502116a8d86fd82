import Archive
import HackerNews
import Sync

/// One thing that a user does.
enum Action {
  case sync
  case syncDays(ClosedRange<Day>, Backfill.Scope, refresh: Bool, dump: ModelDump? = nil)
  case syncThread(Int)
  case syncUser(String)
  case importFile(String)
  case prune(PruneRule)
  case bookmark(Int, note: String)
  case removeBookmark(Int)
  case markRead(Int)
  case backup(String, stateOnly: Bool)
  case restore(String, archive: Bool, state: Bool)

  /// The command line that does it.
  var words: [String] {
    func flag(_ name: String, _ isOn: Bool) -> [String] { isOn ? [name] : [] }
    func option(_ name: String, _ value: (some Any)?) -> [String] { value.map { [name, "\($0)"] } ?? [] }
    switch self {
    case .sync: return ["sync"]
    case .syncDays(let days, let scope, let refresh, _):
      return ["sync"] + (days == Day.all ? ["--all"] : ["--day", days.spelled])
        + flag("--stories-only", scope.storiesOnly)
        + option("--min-points", scope.minPoints) + flag("--refresh", refresh)
    case .syncThread(let id): return ["sync", String(id)]
    case .syncUser(let name): return ["sync", "--user", name]
    case .importFile(let path): return ["import", path]
    case .prune(let rule):
      return ["prune"] + option("--before", rule.before) + option("--below-points", rule.belowPoints)
        + flag("--comments-only", rule.commentsOnly)
    case .bookmark(let id, let note): return ["bookmarks", "add", String(id), "--note", note]
    case .removeBookmark(let id): return ["bookmarks", "remove", String(id)]
    case .markRead(let id): return ["mark", "read", String(id)]
    case .backup(let path, let stateOnly): return ["backup", path] + flag("--state-only", stateOnly)
    case .restore(let path, let archive, let state):
      return ["restore", path, "--force"] + flag("--state-only", !archive) + flag("--archive-only", !state)
    }
  }
}

/// The program under test, with an archive of its own.
protocol Subject {
  /// Returns whether the action was confirmed: it ran to its end, and reported no failure.
  func perform(_ action: Action) throws -> Bool
  /// The level of each day, as `status` claims it.
  func claims(for days: ClosedRange<Day>) throws -> [Day: DayCoverage.Level]
  /// What `verify` finds.
  func problems() throws -> [String]
}
