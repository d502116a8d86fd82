import Archive
import Basics
import HackerNews
import Platform
import Storage
import Support
import Sync

/// One user's random weeks with an archive. The seed decides everything.
final class History {
  /// From this seed on, histories have syncs from the public dump. The lower ones stay as they were when they found
  /// their faults.
  static let firstSeedWithDumps = 1_000_000

  private let hasDumps: Bool
  private var random: Seeded
  private let scratch: Scratch
  private let location: ArchiveLocation
  private let backup: ArchiveLocation
  private let services: ModelServices
  private let subject: any Subject
  private var site: ModelSite { services.site }

  private var ownData = OwnData()
  private var requests = Requests()
  private var backedUpData: OwnData?
  /// nil while there is no backup of the archive, or it is not known which one is there.
  private var backedUpRequests: Requests?
  /// The archive as the last step left it.
  private var lastOracle: Oracle?
  /// Whether a foreign item has ever been stored, or an archive that had some was taken at its word. Only a refresh
  /// is then sure to set things right.
  private var isTainted = false
  private var hasHadWrongClock = false
  /// The steps so far, for the report.
  private(set) var log: [String] = []

  /// Without a `binary`, it is this checkout's code that is tried.
  init(seed: Int, binary: String?) throws {
    random = Seeded(seed)
    hasDumps = seed >= Self.firstSeedWithDumps && binary == nil
    scratch = try Scratch()
    location = ArchiveLocation(path: scratch.path("archive.db"))
    backup = ArchiveLocation(path: scratch.path("backup.db"))
    let site = ModelSite(using: &random)
    services = ModelServices(
      site: site, time: Day.launch.utcStart + random.number((5 * day)...(12 * day)), seed: seed)
    subject =
      try binary.map { [location, services] in try OtherBinary($0, location: location, services: services) }
      ?? InProcess(location: location, services: services)
  }

  func run() throws {
    // A whole month has to be there before much can come from the dump.
    if hasDumps, random.chance(40) { services.time += 16 * day }
    for _ in 1...random.number(4...14) {
      services.time += random.pick([60, 900, 900, hour, 5 * hour, day, 3 * day])
      services.weather = Weather(
        after: services.weather, siteTime: services.time, highestId: site.highestId(at: services.time),
        using: &random)
      if random.chance(4) { try loseAFile() }
      let action = try randomAction()
      try step(action)
      if action.words.first == "sync", random.chance(4) { try persist(in: action) }
    }
    try recover()
  }

  /// The weather holds while the local clock races through every retry, which is what gets ids called absent.
  private func persist(in action: Action) throws {
    services.weather.kill = nil
    for _ in 1...11 {
      services.weather.clockError += 8 * day
      try step(action)
    }
  }

  /// In calm weather, once every pause has run out, whatever was asked for must arrive.
  private func recover() throws {
    services.weather = Weather()
    services.time += random.pick([8, 8, 22]) * day
    let ranges = requests.ranges
    for action in [.sync] + ranges.map({ Action.syncDays($0.days, $0.scope, refresh: false) }) {
      guard try step(action) else { throw Violation("a sync failed in calm weather") }
    }
    let oracle = try Oracle(site: site, location: location)
    if !isTainted {
      try oracle.checkFulfilled(requests, claims: try claims(), at: services.time)
      try checkPointsSettled()
      if let since = requests.followedSince {
        try oracle.checkClosedThreads(from: PlainSync.firstDay(ofSyncAt: since), at: services.time)
      }
    }
    try refresh(storiesOnly: !isTainted && random.chance(50))
    if let problem = try subject.problems().first { throw Violation("verify complains", problem) }
  }

  private func checkPointsSettled() throws {
    let coverage = try ArchiveReader(location).coverage(of: .launch...Day(utc: services.time))
    if let day = coverage.first(where: \.hasUnsettledPoints)?.day {
      throw Violation("points stay frozen", "\(day)")
    }
  }

  private func refresh(storiesOnly: Bool) throws {
    let days = storiesOnly ? Day.launch...Day(utc: services.time).advanced(by: -1) : Day.all
    let action = Action.syncDays(
      days, Backfill.Scope(storiesOnly: storiesOnly, minPoints: nil), refresh: true)
    // The first may only finish one that was stopped.
    for _ in 1...(log.contains { $0.contains("--refresh") } ? 2 : 1) {
      guard try step(action) else { throw Violation("a refresh failed in calm weather") }
    }
    guard let oracle = lastOracle else { return }
    try oracle.checkTruth(on: days, storiesOnly: storiesOnly, at: services.time)
    try oracle.check(try claims())
  }

  @discardableResult private func step(_ action: Action) throws -> Bool {
    let before = try lastOracle ?? Oracle(site: site, location: location)
    let backupBefore = try action.words.first == "backup" ? Oracle(site: site, location: backup) : nil
    log.append("\(Timestamp.iso(services.time)) \(action.words.joined(separator: " ")) [\(services.weather)]")
    if case .syncDays(_, _, _, let dump?) = action { log[log.count - 1] += " [dump: \(dump)]" }
    let isConfirmed = try subject.perform(action)
    if !isConfirmed { log[log.count - 1] += " unconfirmed" }
    let after = try Oracle(site: site, location: location)
    lastOracle = after
    let removed = Set(before.stored.keys).subtracting(after.stored.keys)
    let wasMisled = action.words.first == "sync" && services.weather.mirror?.filling == .foreignDump
    if case .syncDays(_, _, _, .some) = action, !wasMisled, !isTainted, after.hasForeignItem {
      throw Violation("a wrong dump was stored")
    }
    isTainted = isTainted || wasMisled || after.hasForeignItem
    hasHadWrongClock = hasHadWrongClock || services.weather.clockError != 0
    if action.words.first != "restore" { try after.checkIdentities(before: before) }
    if action.words.first == "import" || (action.words.first == "sync" && services.weather.mirror != nil) {
      try after.checkNothingTakenBack(before: before, trustsClock: !hasHadWrongClock)
    }

    switch action {
    case .prune(let rule):
      try after.checkPrune(
        removed: removed, rule: rule, bookmarks: Set(ownData.notes.keys), before: before, at: services.time)
      requests.prunedIds.formUnion(removed)
      if rule.belowPoints ?? .max > 100, !rule.commentsOnly {
        requests.prunedBefore = max(requests.prunedBefore, rule.before ?? Day(utc: services.time))
      }
    case .restore: break
    default: if let id = removed.min() { throw Violation("a stored item has gone", "item \(id)") }
    }
    if let backupBefore { try checkBackup(was: backupBefore, isConfirmed: isConfirmed) }
    try note(action, isConfirmed: isConfirmed)
    guard try OwnData(readingFile: location.statePath) == ownData else {
      throw Violation("confirmed user data has gone")
    }
    if location.hasArchive, !isTainted { try after.check(try claims()) }
    return isConfirmed
  }

  private func claims() throws -> [Day: DayCoverage.Level] {
    try subject.claims(for: Day.launch...Day.launch.advanced(by: 70))
  }

  private func note(_ action: Action, isConfirmed: Bool) throws {
    if case .syncDays(let days, let scope, _, _) = action { requests.note(days, scope) }
    guard isConfirmed else { return }
    switch action {
    case .sync: requests.followedSince = requests.followedSince ?? services.time
    case .syncThread(let id): requests.namedIds.insert(id)
    case .syncUser(let name):
      let posted = site.entries.prefix(site.highestId(at: services.servedTime))
      requests.namedIds.formUnion(posted.filter { $0.item.by == name }.map(\.item.id))
    case .bookmark(let id, let note): ownData.notes[id] = note
    case .removeBookmark(let id): ownData.notes[id] = nil
    case .markRead(let id): ownData.read.insert(id)
    case .backup(_, let stateOnly): if !stateOnly, location.hasArchive { backedUpRequests = requests }
    case .restore(_, let archive, let state):
      if archive { requests = backedUpRequests ?? Requests(prunedIds: Set(1...site.entries.count)) }
      if state { try noteRestoredState() }
    case .syncDays, .importFile, .prune: break
    }
  }

  private func noteRestoredState() throws {
    let keptAside = try files(in: scratch.folder).filter {
      $0.hasSuffix(".state") && $0.contains("before-restore")
    }
    guard
      try ownData == OwnData()
        || keptAside.contains(where: { try OwnData(readingFile: scratch.path($0)) == ownData })
    else { throw Violation("restore did not keep the old state") }
    ownData = backedUpData ?? OwnData()
  }

  /// A backup holds either what it held or the present, and gives up nothing that the user did not.
  private func checkBackup(was old: Oracle, isConfirmed: Bool) throws {
    let now = try Oracle(site: site, location: backup)
    if let id = Set(old.stored.keys).subtracting(now.stored.keys).subtracting(requests.prunedIds).min() {
      throw Violation("a backup lost an item", "item \(id)")
    }
    guard backup.hasState else { return }
    let data = try OwnData(readingFile: backup.statePath)
    guard data == ownData || (!isConfirmed && data == backedUpData),
      data.read.isSuperset(of: backedUpData?.read ?? [])
    else { throw Violation("a backup lost user data") }
    backedUpData = data
  }

  /// The user deletes a file by mistake. Its log stays behind.
  private func loseAFile() throws {
    let losesArchive = random.chance(50)
    log.append("rm \(losesArchive ? location.path : location.statePath)")
    try Files.remove(losesArchive ? location.path : location.statePath)
    lastOracle = nil
    if losesArchive { requests = Requests() } else { ownData = OwnData() }
  }

  private func randomAction() throws -> Action {
    let highestId = site.highestId(at: services.time)
    if hasDumps, random.chance(12) {
      let dump = ModelDump(of: site, at: services.time, using: &random)
      let days = random.chance(70) ? Day.all : Day.launch...Day.launch.advanced(by: 22)
      return .syncDays(days, Backfill.Scope(storiesOnly: false, minPoints: nil), refresh: false, dump: dump)
    }
    let anyId = random.number(1...(highestId + 10))
    switch random.number(0...99) {
    case ..<28: return .sync
    case ..<50:
      let scope = Backfill.Scope(
        storiesOnly: random.chance(35), minPoints: random.pick([nil, nil, nil, 30, 100, 300]))
      return .syncDays(random.chance(15) ? Day.all : randomDays(), scope, refresh: random.chance(10))
    case ..<56: return .syncThread(random.chance(40) ? highestId + random.number(1...20) : anyId)
    case ..<59: return .syncUser(random.pick(ModelSite.members))
    case ..<65: return .importFile(try writeDump(highestId: highestId))
    case ..<67: return .importFile(try writeForeignDump(highestId: highestId))
    case ..<77:
      let before = random.chance(50) ? randomDays().lowerBound : nil
      let points = random.chance(60) ? random.pick([10, 100, 200]) : nil
      return .prune(
        PruneRule(
          before: before, belowPoints: points,
          commentsOnly: random.chance(25) || (before == nil && points == nil)))
    case ..<83: return .bookmark(anyId, note: "note \(log.count)")
    case ..<84: return .removeBookmark(ownData.notes.keys.min() ?? anyId)
    case ..<87: return .markRead(anyId)
    case _ where !backup.hasState || random.chance(50):
      return .backup(backup.path, stateOnly: random.chance(20))
    default:
      let parts = random.pick([(true, true), (true, true), (true, false), (false, true)])
      return .restore(backup.path, archive: parts.0, state: parts.1)
    }
  }

  private func randomDays() -> ClosedRange<Day> {
    let last = Day(utc: services.time).advanced(by: random.pick([1, 0, 0, -1, -1, -2, -4, -7]))
    return last.advanced(by: -random.pick([0, 0, 1, 3, 8]))...last
  }

  private func writeForeignDump(highestId: Int) throws -> String {
    let ids = (1...min(highestId, 12)).filter { !site.entries[$0 - 1].isGhost }
    let stories = ids.map { ModelSite.foreignStory($0, scrapedAt: services.time) }
    return try scratch.write("foreign.jsonl", stories.jsonLines)
  }

  /// A dump of some ids, perhaps old, perhaps with holes, and perhaps frozen at posting time.
  private func writeDump(highestId: Int) throws -> String {
    let first = random.chance(40) ? 1 : random.number(1...highestId)
    let (holePercent, isLiveOnly, isFrozen) = (random.pick([0, 0, 3]), random.chance(25), random.chance(30))
    let takenAt = services.time - random.pick([0, 0, day, 4 * day])
    let items = (first...random.number(first...highestId)).compactMap {
      site.dumped($0, at: takenAt, isFrozen: isFrozen)
    }
    let kept = items.filter { !random.chance(holePercent) && ($0.isLive || !isLiveOnly) }
    return try scratch.write("dump-\(first)-\(items.count).jsonl", kept.jsonLines)
  }
}
