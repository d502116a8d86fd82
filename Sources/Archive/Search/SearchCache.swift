import Basics
import HackerNews
import SQLite
import SearchText

/// What one keystroke's search can leave for the next. It is dropped when either file changes.
final class SearchCache {
  /// Keeps a long session's memory bounded.
  private static let entryLimit = 20000

  let connection: Connection
  var thresholds = SearchThresholds()
  var onShortcut: ((Shortcut) -> Void)?
  /// Whether filters can see the title and link of a story that its author deleted.
  private(set) var revealsRemoved = false
  private(set) var states = IndexStates.unbuilt
  private(set) var facts: FactReader
  var storyFilters: [Query.Condition: StoryFilter] = [:]
  var lexicons: [Corpus: Lexicon] = [:]
  var walks: [String: Walk] = [:]
  /// The signs of titles that were embedded during a search.
  var spotSigns: [String: [UInt8]] = [:]
  /// Mapping it anew would cost each search as much as the scan does.
  var signsCopy: SignsCopy?
  private var lastSieve: CommentSieve?
  private var versions: [Int?] = []
  private var sets: [ExactText: IdSet?] = [:]
  private var candidateLists: [ExactText: [Candidate]] = [:]
  private var stories: [Int: Item?] = [:]
  private var recentHits: [Int: Candidate] = [:]
  private var rarities: [String: Int] = [:]

  init(_ connection: Connection) {
    self.connection = connection
    facts = FactReader(connection, states: states)
  }

  func target(_ index: SearchIndex, titlesOnly: Bool = false) -> MatchExpression.Target {
    MatchExpression.Target(index: index, terms: states.terms(in: index), titlesOnly: titlesOnly)
  }

  func dropIfStale(revealsRemoved: Bool) throws {
    let current = [
      try connection.integer("PRAGMA main.data_version"), try connection.integer("PRAGMA state.data_version"),
    ]
    if current != versions || revealsRemoved != self.revealsRemoved {
      self.revealsRemoved = revealsRemoved
      states = try connection.indexStates
      facts = FactReader(connection, states: states)
      storyFilters = [:]
      lastSieve = nil
      lexicons = [:]
      sets = [:]
      candidateLists = [:]
      stories = [:]
      rarities = [:]
      walks = [:]
      spotSigns = [:]
      recentHits = [:]
    }
    versions = current
    if sets.count > 16 { sets = [:] }
    if storyFilters.count > 4 { storyFilters = [:] }
    if candidateLists.count > 2 { candidateLists = [:] }
    if spotSigns.count > Self.entryLimit { spotSigns = [:] }
    if rarities.count > Self.entryLimit { rarities = [:] }
  }

  /// An item that the next keystroke is likely to look at again.
  func hit(_ id: Int) throws -> Candidate? {
    if let known = recentHits[id] { return known }
    if recentHits.count > Self.entryLimit / 10 { recentHits = [:] }
    let candidate = try connection.stored(id).map { Candidate($0.item) }
    recentHits[id] = candidate
    return candidate
  }

  func sieve(for condition: Query.Condition) -> CommentSieve {
    if let lastSieve, lastSieve.condition == condition { return lastSieve }
    let sieve = CommentSieve(condition, thresholds: thresholds)
    lastSieve = sieve
    return sieve
  }

  /// A comment's story, as its filters may see it.
  func readStory(_ id: Int) throws -> Item? {
    try connection.stored(id).map { revealsRemoved ? $0.item : $0.item.redacted }
  }

  /// Which stories' comments can pass a condition. A deleted story keeps its numbers, but not its title or link.
  func visibility(ofStoriesFor condition: Query.Condition) -> Visibility {
    switch condition {
    case .points, .comments: .everything
    default: Visibility(showsDead: true, showsDeleted: revealsRemoved)
    }
  }

  /// `readStory`, remembered without its text.
  func story(_ id: Int) throws -> Item? {
    if let known = stories[id] { return known }
    if stories.count > Self.entryLimit { stories = [:] }
    var story = try readStory(id)
    story?.text = nil
    story?.kids = nil
    stories[id] = story
    return story
  }

  /// The ids that a condition on the user's own marks selects; nil for any other condition.
  func markedIds(_ condition: Query.Condition) throws -> IdSet? {
    switch condition {
    case .read: try set("read") { try connection.integers("SELECT id FROM read_mark WHERE active") }
    case .bookmarked:
      try set("bookmarked") { try connection.integers("SELECT id FROM bookmark WHERE active") }
    case .tag(let tag):
      try set("tag:" + tag) {
        try connection.integers(
          "SELECT bookmark.id FROM bookmark, json_each(tags) WHERE active AND json_each.value = ?", tag)
      }
    default: nil
    }
  }

  /// A set of ids, remembered under `key`. `load` returns nil if there are too many to be worth holding.
  func set(_ key: String, load: () throws -> [Int]?) throws -> IdSet? {
    if let known = sets[ExactText(key)] { return known }
    let loaded = try load().map(IdSet.init)
    sets[ExactText(key)] = loaded
    return loaded
  }

  /// The items of a small set that belong in `index`, in its order.
  func candidates(_ key: String, in set: IdSet, index: SearchIndex) throws -> [Candidate] {
    if let known = candidateLists[ExactText(key + index.rawValue)] { return known }
    let lookup = try ItemLookup(connection)
    let items = try set.ids.compactMap { try lookup.stored($0)?.item }
    let loaded = items.filter(index.holds)
      .map { (rowid: index.rowid(id: $0.id, score: $0.score), candidate: Candidate($0)) }
      .sorted { $0.rowid < $1.rowid }.map(\.candidate)
    candidateLists[ExactText(key + index.rawValue)] = loaded
    return loaded
  }

  /// How far into an index the 64th match of `expression` lies. The further, the rarer.
  func rarity(of expression: String, in index: SearchIndex) throws -> Int {
    let table = index.rawValue
    if let known = rarities[table + expression] { return known }
    let rarity = try connection.integer(
      "SELECT rowid FROM \(table) WHERE \(table) MATCH ? LIMIT 1 OFFSET 63", expression)
    rarities[table + expression] = rarity ?? 0
    return rarity ?? 0
  }
}
