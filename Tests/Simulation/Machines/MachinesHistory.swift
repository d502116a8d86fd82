import Basics
import HackerNews
import SearchText
import Support
import UserData

/// Two or three machines on which a user edits, undoes and merges in any order, old exports too.
///
/// Every typed text is unique, so the history knows which ones a user saw and removed. No other may be lost.
final class MachinesHistory {
  private static let secondsPerItem = 600

  private(set) var log: [String] = []
  private var random: Seeded
  private let scratch: Scratch
  private var machines: [Machine] = []
  private var exports: [[StateChange]] = []
  private let hasWrongClocks: Bool
  /// One item is posted at each step. Some match at once, and others rise later.
  private var newestId = 20
  private var matching: Set<Int> = []

  private var typed: Set<String> = []
  private var givenUp: Set<String> = []
  /// Removed one by one. Only an undo may bring these back.
  private var removedSingly: Set<String> = []
  private var restored: Set<String> = []
  private var reported: [String: Set<Int>] = [:]
  private var removedQueries: Set<String> = []
  private var starts: [String: [(token: String, newestId: Int, matches: Set<Int>)]] = [:]

  init(seed: Int) throws {
    random = Seeded(seed)
    scratch = try Scratch()
    hasWrongClocks = random.chance(40)
    matching = Set((1...newestId).filter { _ in random.chance(50) })
    for number in 0..<random.number(2...3) {
      let error = hasWrongClocks ? random.number(-day...day) : 0
      let clock = { [unowned self] in (Self.postingTime(of: newestId) + 1 + error) * 1000 }
      machines.append(try Machine(path: scratch.path("\(number).db"), clock: clock))
    }
  }

  static func postingTime(of id: Int) -> Int { mayDay + id * secondsPerItem }

  func run() throws {
    for _ in 0..<random.number(10...50) {
      newestId += 1
      matching.insert(random.chance(70) ? newestId : random.number(1...newestId))
      let number = random.number(0...(machines.count - 1))
      switch random.number(1...20) {
      case 1...7: try editBookmark(on: number)
      case 8: try markOrMute(on: number)
      case 9...12: try useWatch(on: number)
      case 13...14: try undo(on: number)
      case 15: exports.append(try machines[number].exported())
      default:
        let isOld = !exports.isEmpty && random.chance(30)
        try merge(isOld ? random.pick(exports) : try random.pick(machines).exported(), into: number)
      }
    }
    try settle()
  }

  private func editBookmark(on number: Int) throws {
    let state = machines[number].state
    let id = random.number(1...3)
    var bookmark = try state.bookmark(id) ?? Bookmark(id: id, created: Self.postingTime(of: newestId))
    let before = try machines[number].sight().texts
    let choice = random.number(1...8)
    switch choice {
    case 1...2: bookmark.tags.append("t\(newestId)")
    case 3...4: bookmark.note = "n\(newestId)"
    case 5: bookmark.tags = Array(bookmark.tags.dropFirst())
    case 6: bookmark.note = nil
    default: break
    }
    let removes = choice == 7
    try step(removes ? "remove \(id)" : "save \(bookmark)", on: number) {
      if removes { try state.removeBookmark(id) } else { try state.save(bookmark) }
    }
    try require(try state.bookmark(id) == (removes ? nil : bookmark), "an edit did not take effect")
    let after = try machines[number].sight().texts
    typed.formUnion(after)
    givenUp.formUnion(before.subtracting(after))
    if !removes { removedSingly.formUnion(before.subtracting(after)) }
  }

  private func markOrMute(on number: Int) throws {
    let state = machines[number].state
    let (id, isOn) = (random.number(1...3), random.chance(60))
    let rule = try MuteRule(parsing: random.pick(["large language", "large-language"]))
    try step("mark \(id) and mute \(rule.text): \(isOn)", on: number) {
      try state.mark([id], read: isOn)
      try state.setMutes([rule], isOn: isOn)
    }
  }

  private func useWatch(on number: Int) throws {
    let machine = machines[number]
    if random.chance(70) {
      let oldest = random.chance(70) ? 1 : newestId - 5
      machine.matches.formUnion(matching.filter { $0 >= oldest })
      log.append("\(number): sync to \(machine.matches.sorted())")
    }
    let watches = try machine.state.watches()
    let query = random.chance(80) ? "walrus" : "seal"
    guard let watch = watches.first(where: { $0.query == query }) else {
      removedQueries.formUnion(watches.filter { $0.name == "w" }.map(\.query))
      try step("add watch for \(query)", on: number) {
        let search = WatchedSearch(name: "w", query: query, scope: .stories)
        try machine.state.add(search, matches: ReportedIds(Array(machine.matches)))
      }
      let token = try machine.state.watches().first { $0.query == query }?.token ?? ""
      return starts[query, default: []].append((token, newestId, machine.matches))
    }
    if random.chance(10) {
      removedQueries.insert(query)
      return try step("remove watch for \(query)", on: number) {
        try machine.state.removeWatch(named: watch.name)
      }
    }
    guard random.chance(50) else { return }
    let news = try machine.waiting(for: watch)
    reported[query, default: []].formUnion(news)
    try step("report \(news.sorted()) for \(query)", on: number) {
      try machine.state.report(Array(news), for: watch)
    }
    try require(try machine.waiting(for: watch).isEmpty, "a match is reported twice")
  }

  private func undo(on number: Int) throws {
    let machine = machines[number]
    let before = try machine.sight()
    let textsBefore = try machine.keptTexts()
    let undone = try machine.state.undo()
    log.append("\(number): undo \(undone?.step.summary ?? "nothing")")
    guard let past = machine.past.popLast() else { return try require(undone == nil, "undo invents a step") }
    try require(
      try machine.sight(matches: past.matches) == past.seen, "undo does not restore what was there")
    guard !past.isMerge else { return }
    let after = try machine.sight()
    givenUp.formUnion(before.texts.subtracting(after.texts))
    restored.formUnion(try machine.keptTexts().subtracting(textsBefore))
    removedQueries.formUnion(Set(before.waiting.keys).subtracting(after.waiting.keys))
  }

  private func merge(_ changes: [StateChange], into number: Int) throws {
    let machine = machines[number]
    let before = try machine.sight()
    let watches = try machine.state.watches()
    try step("merge \(changes.count) records", on: number, isMerge: true) {
      _ = try machine.state.merge(changes.forEach)
    }
    try require(try machine.state.merge(changes.forEach) == 0, "a repeated merge changes something")
    let after = try machine.sight()
    try require(before.texts.subtracting(after.texts).isSubset(of: givenUp), "a merge loses a tag or a note")
    for watch in watches where !removedQueries.contains(watch.query) {
      try checkMatches(
        of: watch, before: before.waiting[watch.query] ?? [], after: after.waiting[watch.query])
    }
  }

  private func checkMatches(of watch: Watch, before: Set<Int>, after: Set<Int>?) throws {
    guard let after, let all = starts[watch.query], let own = all.first(where: { $0.token == watch.token })
    else {
      throw Violation("a merge loses a watch")
    }
    let reported = reported[watch.query] ?? []
    // What matched before the user first added the watch is no news. Only the clocks say which was first.
    let earlier = all.filter { $0.newestId < own.newestId || hasWrongClocks && $0.token != own.token }
    let lost = before.subtracting(after).subtracting(reported).subtracting(earlier.flatMap(\.matches))
    try require(lost.isEmpty, "a merge loses a waiting match")
    let firstNews = (all.map(\.newestId).min() ?? 0) + 1
    let revived = after.subtracting(before).subtracting(reported).filter { $0 < firstNews }
    try require(hasWrongClocks || revived.isEmpty, "a merge makes old matches new")
  }

  /// Every machine takes every other's last export, in an order of its own.
  private func settle() throws {
    let last = try machines.map { try $0.exported() }
    for number in machines.indices {
      for changes in last.shuffled(using: &random) { try merge(changes, into: number) }
    }
    let settled = try machines.map { try $0.exported() }
    try require(settled.allSatisfy { $0 == settled[0] }, "the machines end with different exports")
    for machine in machines {
      let texts = try machine.sight().texts
      try require(typed.subtracting(givenUp).isSubset(of: texts), "a tag or a note is lost in the end")
      try require(
        texts.isDisjoint(with: removedSingly.subtracting(restored)), "a removed tag or note is back")
    }
  }

  private func step(_ summary: String, on number: Int, isMerge: Bool = false, _ body: () throws -> Void)
    throws
  {
    let machine = machines[number]
    log.append("\(number): \(summary)")
    let before = try machine.sight()
    if try machine.state.record(isMerge: isMerge, body, as: { summary }).step != nil {
      machine.past.append((before, machine.matches, isMerge))
    } else {
      try require(try machine.sight() == before, "a change cannot be undone")
    }
  }

  private func require(_ holds: Bool, _ kind: String) throws {
    if !holds { throw Violation(kind) }
  }
}
