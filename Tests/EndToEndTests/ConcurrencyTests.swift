import Basics
import HackerNews
import Platform
import SearchText
import Services
import Settings
import Support
import Synchronization
import Testing

struct ConcurrencyTests {
  let items = [Item].site(count: 20000, spacing: 1)
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(items)
    sandbox = try Sandbox(server: server)
  }

  /// A sync that would take many minutes, and has begun to store items.
  func startSlowSync() throws -> Child {
    try server.set(["latency": RawJSON("0.05")])
    let sync = try sandbox.start(["sync", "--concurrency", "2"])
    try eventually("a first story") { try !sandbox.run("day", "--limit", "1", "--json").ids.isEmpty }
    return sync
  }

  func thread(of id: Int) -> [Int] { [id] + (items[id - 1].kids ?? []).flatMap(thread) }

  @Test func aFetchWorksBesideALongSyncAndAnotherLongOneDoesNot() throws {
    let sync = try startSlowSync()
    defer { sync.send(9) }
    let stories = items.prefix(2000).filter {
      $0.isPost && $0.isLive && (5...40).contains(thread(of: $0.id).count)
    }
    try sandbox.succeed("sync", String(stories[0].id))
    #expect(try sandbox.ids("show", String(stories[1].id), "--fetch").count > 1)
    #expect(
      Set(try sandbox.storedIds()).isSuperset(of: thread(of: stories[0].id) + thread(of: stories[1].id)))
    #expect(try !sandbox.ids("day", "2024-05-01", "--min-points", "500", "--fetch").isEmpty)
    for words in [["sync"], ["sync", "--all"], ["restore", "archive.db.copy", "--force"]] {
      if words[0] == "restore" { try sandbox.succeed("backup", words[1]) }
      #expect(try sandbox.run(words).code == 75, "\(words)")
    }
    #expect(sync.process.isRunning)
    sync.send(15)
    _ = try sync.wait()
    try sandbox.succeed("verify")
  }

  @Test func aFetchEndsWithItsWholeThreadThoughAnotherProcessSettlesItsDebts() throws {
    let story = try #require(items.first { $0.isPost && (10...60).contains(thread(of: $0.id).count) })
    try sandbox.succeed("mark", "read", "1")
    try server.set(["latency": RawJSON("0.2")])
    let fetch = try sandbox.start(["sync", String(story.id)])
    while fetch.process.isRunning {
      try sandbox.script("sqlite3 -cmd '.timeout 60000' archive.db 'DELETE FROM owed'")
    }
    #expect(try fetch.wait().code == 0)
    #expect(try sandbox.storedIds() == thread(of: story.id).sorted())
  }

  @Test func aFetchStaysOutWhileAnotherProgramHasTheArchiveToItself() throws {
    try sandbox.succeed("sync", "1")
    try sandbox.shell("flock archive.db.lock hnarchive sync 1", code: 75)
  }

  @Test func eightThreadsShareTheServicesDuringASync() throws {
    try server.set(["latency": RawJSON("0.01")])
    let sync = try sandbox.start(["sync", "--concurrency", "4"])
    defer { sync.send(9) }
    try eventually("a first story") { try !sandbox.run("day", "--limit", "1", "--json").ids.isEmpty }
    let services = Services(
      settings: try Settings(flags: [.tz: "Asia/Tokyo"], environment: sandbox.environment))
    let itemsBefore = try services.status().counts.items
    let isOver = Atomic(false)
    let rounds = Locked([Int](repeating: 0, count: 8))
    let problems = Locked<[String]>([])
    let workers = try (0..<8).map { number in
      try Worker {
        var user = BusyUser(number: number, services: services)
        while !isOver.load(ordering: .relaxed) {
          do { try user.useEverything() } catch { problems.withLock { $0.append("\(error)") } }
          rounds.withLock { $0[number] += 1 }
        }
      }
    }
    do {
      defer {
        isOver.store(true, ordering: .relaxed)
        for worker in workers { worker.join() }
      }
      try eventually("the threads to work and the archive to grow") {
        try rounds.withLock { $0.allSatisfy { $0 >= 5 } } && services.status().counts.items > itemsBefore
      }
    }
    #expect(problems.withLock { $0.uniqued } == [])
    #expect(try services.bookmarks(BookmarksRequest()).rows.count == rounds.withLock { $0.reduce(0, +) })
  }
}

/// Asks every kind of thing, and checks that it gets what it asked for whatever the others are doing.
private struct BusyUser {
  let number: Int
  let services: Services
  private var round = 0

  init(number: Int, services: Services) {
    self.number = number
    self.services = services
  }

  mutating func useEverything() throws {
    round += 1
    let unmuted = services.with { $0.appliesMutes = false }
    var request = DayRequest(.newest)
    request.top = 8
    let stories = try unmuted.days(request).whole().rows.flatMap(\.stories)
    let story = stories[number % stories.count].item
    try check(
      "a thread starts with its story",
      try services.thread(ThreadRequest(id: story.id)).page.rows[0].entry.item.id == story.id)

    // Each user has a word of their own to mute, which no story has, and all take turns at one that all have.
    let rules = try [MuteRule(parsing: "word\(number)"), MuteRule(parsing: "story")]
    _ = try services.setMutes(rules, isOn: round % 2 == 0)
    try check("a mute is kept", try services.mutes().contains(rules[0]) == (round % 2 == 0))
    var form = SearchRequest()
    form.stage = .typing
    for text in ["s", "sto", "story n", "story number\(story.id) "] {
      form.text = text
      let search = try form.parsed(in: services.calendar)
      _ = try services.search(search)
      try check("a search without mutes finds stories", try !unmuted.search(search).page.rows.isEmpty)
    }

    let id = 100_000 * (number + 1) + round
    try services.edit(BookmarkEdit(ids: [id]))
    try services.mark([id], read: true)
    try check(
      "marks are seen at once",
      try services.entry(for: Item(id: id)) == Entry(Item(id: id), isRead: true, isBookmarked: true))
    _ = try services.feed(FeedRequest(.top))
    _ = try services.catchup(CatchupRequest())
  }

  private func check(_ fact: String, _ isTrue: Bool) throws {
    if !isTrue { throw Failure("not so: \(fact)") }
  }
}
