import Basics
import HackerNews
import Support

/// The truth: every item that an invented site has had or will have. It begins when the real one did.
struct ModelSite {
  /// What happens to an item long after its edit window, though before its thread closes.
  enum Fate: CaseIterable {
    case deleted, killed, revived, losesPoints
  }

  struct Entry {
    /// As it ends up, but for its fate.
    var item: Item
    /// When the id is given out. The item's own time can differ.
    let posted: Int
    /// An id that never gets an item.
    var isGhost = false
    /// Its time is years off, or days, so that no day's ids can vouch for it.
    var isStray = false
    var isSkippedByAlgolia = false
    /// Its author rewrites it after an hour.
    var isEdited = false

    var fate: (kind: Fate, age: Int)?

    /// Whether Algolia has it while it is live.
    var isIndexable: Bool { !isGhost && !isSkippedByAlgolia && item.time != nil }
    /// Whether Algolia has it all along, and with the same points once those have settled.
    var isIndexed: Bool { isIndexable && item.isLive && fate == nil }
    /// The day that answers for it.
    var day: Day? { isGhost || isStray ? nil : item.utcDay }
  }

  static let members = ["ann", "bob", "cy", "di", "ed", "flo", "gus", "hal"]
  private static let days = 70
  private static let year2099 = 4_070_908_800

  /// Entry N has the id N + 1.
  private(set) var entries: [Entry] = []

  init(using random: inout Seeded) {
    let itemsADay = random.pick([4, 8, 14])
    var lastStray = 0
    for posted in Self.postingTimes(itemsADay: itemsADay, using: &random) {
      var entry = Entry(item: newItem(at: posted, using: &random), posted: posted)
      let id = entry.item.id
      if random.chance(15) {
        entry.item.time = max(Day.launch.utcStart, posted - random.number(1...SiteTime.jitter))
      }
      if id > 5, random.chance(2) { entry.item.time = nil }
      // Strays are rare, so no two are among the same few items that have times.
      if id > lastStray + 20, random.chance(4) {
        entry.item.time = random.pick([Self.year2099, 0, posted - 3 * day, posted + 5 * day])
        entry.isStray = true
        lastStray = id
      }
      entry.isGhost = id > 5 && random.chance(1)
      entry.isSkippedByAlgolia = random.chance(3)
      entry.isEdited = entry.item.isComment && entry.item.isLive && entry.day != nil && random.chance(30)
      if entry.item.isLive, !entry.isEdited, random.chance(10) {
        entry.fate = (random.pick(Fate.allCases), random.number((3 * hour)...(13 * day)))
      }
      if let parent = entry.item.parent, !entry.isGhost {
        entries[parent - 1].item.kids = (entries[parent - 1].item.kids ?? []) + [id]
      }
      entries.append(entry)
    }
  }

  func highestId(at time: Int) -> Int { entries.firstIndex { $0.posted > time } ?? entries.count }

  /// The item as it is at a moment; nil if there is none.
  func item(_ id: Int, at time: Int) -> Item? {
    guard let entry = entries[safe: id - 1], entry.posted <= time, !entry.isGhost else { return nil }
    let age = time - entry.posted
    var item = entry.item
    let kids = item.kids?.filter { entries[$0 - 1].posted <= time } ?? []
    item.kids = kids.isEmpty ? nil : kids
    // Points have stopped moving by the time that the item's own date says so.
    let climb = SiteTime.settling - SiteTime.jitter
    item.score = item.score.map { max(1, $0 * min(age, climb) / climb) }
    if entry.isEdited, age < hour { item.text = "draft" }
    guard let fate = entry.fate else { return item }
    let hasCome = age >= fate.age
    switch fate.kind {
    case .deleted: item.deleted = hasCome
    case .killed: item.dead = hasCome
    case .revived: item.dead = !hasCome
    case .losesPoints: if hasCome { item.score = item.score.map { max(1, $0 / 2) } }
    }
    return item.redacted
  }

  /// The item as a dump has it that was taken at a moment, or that froze each item when it was posted.
  func dumped(_ id: Int, at time: Int, isFrozen: Bool) -> Item? {
    guard let entry = entries[safe: id - 1], entry.posted <= time else { return nil }
    return item(id, at: isFrozen ? entry.posted : time)?.with {
      if entry.isEdited { $0.text = entry.item.text }
    }
  }

  /// A row of a scraper's table, with the row's number for an id.
  static func foreignStory(_ id: Int, scrapedAt time: Int) -> Item {
    Item.story(id, "foreign", score: 700, time: time - id * 7 % 60 * 60).with {
      ($0.by, $0.url, $0.text) = ("stranger", "https://foreign.example/", "foreign")
    }
  }

  func root(of id: Int) -> Int { entries[id - 1].item.parent.map(root) ?? id }

  /// An item and its replies, as far as they are posted.
  func thread(_ id: Int, at time: Int) -> [Int] {
    [id] + (item(id, at: time)?.kids ?? []).flatMap { thread($0, at: time) }
  }

  /// Some days are empty, and many items come within minutes of midnight.
  private static func postingTimes(itemsADay: Int, using random: inout Seeded) -> [Int] {
    (0..<days).flatMap { number in
      let start = Day.launch.advanced(by: number).utcStart
      let count = number > 0 && random.chance(8) ? 0 : itemsADay
      return (0..<count).map { _ in
        let nearMidnight = random.pick([random.number(0...900), day - random.number(1...900)])
        return start + (random.chance(40) ? nearMidnight : random.number(0...(day - 1)))
      }
    }.sorted()
  }

  private func newItem(at time: Int, using random: inout Seeded) -> Item {
    let id = entries.count + 1
    var item = Item.story(id, "s", score: random.pick([1, 5, 40, 120, 500]), time: time)
    let parents = entries.suffix(15).filter { !$0.isGhost && time - $0.posted < 10 * day }
    if !parents.isEmpty, random.chance(65) {
      item = .comment(id, on: random.pick(parents).item.id, "c", time: time)
    }
    item.by = random.pick(Self.members)
    item.dead = random.chance(8)
    return item
  }
}

extension Item {
  var isForeign: Bool { by == "stranger" }
}
