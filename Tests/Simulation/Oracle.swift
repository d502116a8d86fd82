import Archive
import Basics
import HackerNews
import Storage
import Support
import Sync
import UserData

/// A promise that was broken.
struct Violation: Error, CustomStringConvertible {
  /// The same for every breach of one promise.
  let kind: String
  let description: String

  init(_ kind: String, _ details: String = "") {
    self.kind = kind
    description = details.isEmpty ? kind : "\(kind): \(details)"
  }
}

/// What the user has made.
struct OwnData: Equatable {
  var notes: [Int: String] = [:]
  var read: Set<Int> = []

  init() {}

  init(readingFile path: String) throws {
    let state = try UserState(readingFile: path)
    for bookmark in try state.bookmarks() { notes[bookmark.id] = bookmark.note ?? "" }
    try state.forEachChange { if case .readMarks(let ids, isRead: true, _) = $0 { read.formUnion(ids) } }
  }
}

/// What the user has asked of one archive.
struct Requests {
  /// The site time of the first plain sync that was confirmed.
  var followedSince: Int?
  /// Ranged syncs, confirmed or not. They are run again at the end.
  var ranges: [(days: ClosedRange<Day>, scope: Backfill.Scope)] = []
  /// The ids that confirmed syncs of threads and users named.
  var namedIds: Set<Int> = []
  var prunedIds: Set<Int> = []
  /// Stories of days before this may have been kept out by a prune.
  var prunedBefore = Day.launch

  mutating func note(_ days: ClosedRange<Day>, _ scope: Backfill.Scope) {
    if !ranges.contains(where: { $0 == (days, scope) }) { ranges.append((days, scope)) }
  }
}

/// Holds an archive against the model.
struct Oracle {
  let site: ModelSite
  let stored: [Int: Item]
  let sources: [Int: Source]

  init(site: ModelSite, location: ArchiveLocation) throws {
    self.site = site
    var stored: [Int: Item] = [:]
    if location.hasArchive { try Salvage(location).forEachItem { stored[$0.id] = $0 } }
    self.stored = stored
    let reader = location.hasArchive ? try ArchiveReader(location) : nil
    sources = try stored.compactMapValues { try reader?.knownItem($0.id)?.provenance?.source }
  }

  /// A level is held against the day's whole future too: its items yet to be posted, and their final points.
  func check(_ claims: [Day: DayCoverage.Level]) throws {
    for entry in site.entries where stored[entry.item.id] == nil {
      guard let day = entry.day, let level = claims[day] else { continue }
      let isClaimed =
        switch level {
        case .complete: true
        case .stories: isListed(entry, from: 0)
        case .notable: isListed(entry, from: 100)
        case .partial, .none: false
        }
      if isClaimed { throw Violation("a false '\(level)'", "\(day) lacks item \(entry.item.id)") }
    }
  }

  /// `removed` are the ids that a prune has just taken.
  func checkPrune(removed: Set<Int>, rule: PruneRule, bookmarks: Set<Int>, before: Oracle, at time: Int)
    throws
  {
    // An archive can only tell the thread of a comment whose ancestors it has.
    func knownRoot(of id: Int) -> Int? { before.stored[id]?.root }
    let bookmarkedRoots = Set(bookmarks.compactMap(knownRoot))
    for id in removed.sorted() {
      if bookmarks.contains(id) || knownRoot(of: id).map(bookmarkedRoots.contains) == true {
        throw Violation("prune took a bookmarked thread", "item \(id)")
      }
      let entry = site.entries[id - 1]
      if rule.belowPoints != nil, entry.item.isPost, entry.day != nil,
        time - entry.posted < SiteTime.settling - SiteTime.jitter
      {
        throw Violation("prune took a story that could still rise", "item \(id)")
      }
    }
  }

  /// What must hold once every request has been run again in calm weather, at `time`.
  func checkFulfilled(_ requests: Requests, claims: [Day: DayCoverage.Level], at time: Int) throws {
    let posted = site.entries.prefix(site.highestId(at: time)).filter { !$0.isGhost }
    let firstDay = requests.followedSince.map(PlainSync.firstDay(ofSyncAt:)) ?? Day(utc: time)
    for entry in posted {
      let id = entry.item.id
      if stored[id]?.text == "draft", time - entry.posted > 6 * day {
        throw Violation("an edit was missed", "item \(id)")
      }
      guard stored[id] == nil, !requests.prunedIds.contains(id) else { continue }
      if requests.namedIds.contains(id) { throw Violation("a named item is missing", "item \(id)") }
      guard let day = entry.day else { continue }
      if day >= firstDay { throw Violation("plain syncs lost an item", "item \(id) of \(day)") }
      if day >= requests.prunedBefore, isListed(entry, from: 100), time - entry.posted > 6 * Day.seconds {
        throw Violation("a notable story is missing", "item \(id) of \(day)")
      }
    }
    for (days, scope) in requests.ranges {
      let entries = posted.filter { $0.day.map(days.contains) ?? false }
      if let id = wantedIds(among: entries, scope: scope, at: time).first(where: { stored[$0] == nil }) {
        throw Violation("a ranged sync lost an item", "item \(id) of \(days.spelled)")
      }
      guard !scope.storiesOnly, scope.minPoints == nil else { continue }
      if let day = provableDays(at: time).first(where: { days.contains($0) && claims[$0] != .complete }) {
        throw Violation("a whole day is not called complete", "\(day)")
      }
    }
  }

  /// Listings take Algolia's word for which stories there are.
  private func isListed(_ entry: ModelSite.Entry, from points: Int) -> Bool {
    entry.item.isPost && entry.isIndexed && entry.item.score ?? 0 >= points
  }

  private func wantedIds(among entries: [ModelSite.Entry], scope: Backfill.Scope, at time: Int) -> [Int] {
    guard scope.storiesOnly || scope.minPoints != nil else { return entries.map(\.item.id) }
    // The site's time, and with it a listing's, is a few items behind.
    let settled = entries.filter { time - $0.posted > 6 * day }
    let stories = settled.filter { isListed($0, from: scope.minPoints ?? 0) }.map(\.item.id)
    return scope.storiesOnly ? stories : stories.flatMap { site.thread($0, at: time - 6 * day) }
  }

  /// The days that have plenty of items after them, and no ghost nearby, which takes weeks to be called absent.
  private func provableDays(at time: Int) -> [Day] {
    let highestId = site.highestId(at: time)
    return (Day.launch..<Day(utc: time)).filter { day in
      let first = site.highestId(at: day.utcStart - hour) - 12
      let last = site.highestId(at: day.utcEnd + hour) + 12
      return last < highestId && !site.entries[max(0, first)...last].contains(where: \.isGhost)
    }
  }
}
