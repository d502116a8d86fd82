import Archive
import SQLite
import SearchText

/// What one keystroke's search can leave for the next. It holds for one state of the files, and is then replaced whole.
final class SearchCache {
  private struct CandidatesKey: Hashable {
    let term: Query.Term
    let index: SearchIndex
  }

  let connection: Connection
  let states: IndexStates
  let facts: FactReader
  private(set) var topicIndex: TopicIndex?
  /// Whether filters can see the title and link of a story that its author deleted.
  var revealsRemoved = false
  var thresholds = SearchThresholds()
  var onShortcut: ((Shortcut) -> Void)?
  /// It checks for itself whether it is current. Mapping it anew would cost each search as much as the scan does.
  var signsCopy: SignsCopy?

  var walks: [String: Walk] = [:]
  let sets = Memo<Query.Term, IdSet>(limit: 16)
  let gates = Memo<Query.Term, StoryGate>(limit: 8)
  /// The signs of titles that were embedded during a search.
  let spotSigns = Memo<String, [UInt8]>(limit: 20000)
  private let lexicons = Memo<Corpus, Lexicon>(limit: Corpus.allCases.count)
  private let candidateLists = Memo<CandidatesKey, [Candidate]>(limit: 3)
  private let recentHits = Memo<Int, Candidate?>(limit: 2000)
  private let rarities = Memo<String, Int>(limit: 20000)

  init(_ connection: Connection, states: IndexStates) {
    self.connection = connection
    self.states = states
    facts = FactReader(connection, states: states)
  }

  /// An empty one for the files as they are now.
  func successor(revealsRemoved: Bool) throws -> SearchCache {
    let next = SearchCache(connection, states: try connection.indexStates)
    next.revealsRemoved = revealsRemoved
    next.topicIndex = try TopicIndex(in: connection)
    (next.thresholds, next.onShortcut, next.signsCopy) = (thresholds, onShortcut, signsCopy)
    return next
  }

  func target(_ index: SearchIndex, titlesOnly: Bool = false) -> MatchExpression.Target {
    MatchExpression.Target(index: index, terms: states.terms(in: index), titlesOnly: titlesOnly)
  }

  func lexicon(_ corpus: Corpus) throws -> Lexicon {
    try lexicons.value(for: corpus) { try Lexicon(corpus, connection: connection) }
  }

  /// An item that the next keystroke is likely to look at again.
  func hit(_ id: Int) throws -> Candidate? {
    try recentHits.value(for: id) { try connection.stored(id).map { Candidate($0.item) } }
  }

  /// The items of a small set that belong in `index`, in its order.
  func candidates(among members: ScanPlan.Members, in index: SearchIndex) throws -> [Candidate] {
    try candidateLists.value(for: CandidatesKey(term: members.term, index: index)) {
      let lookup = try ItemLookup(connection)
      let items = try members.set.ids.compactMap { try lookup.stored($0)?.item }.filter(index.holds)
      let placed = items.map { (rowid: index.rowid(id: $0.id, score: $0.score), candidate: Candidate($0)) }
      return placed.sorted { $0.rowid < $1.rowid }.map(\.candidate)
    }
  }

  /// How far into an index the 64th match of `expression` lies. The further, the rarer.
  func rarity(of expression: String, in index: SearchIndex) throws -> Int {
    let table = index.rawValue
    return try rarities.value(for: table + expression) {
      try connection.integer(
        "SELECT rowid FROM \(table) WHERE \(table) MATCH ? LIMIT 1 OFFSET 63", expression) ?? 0
    }
  }
}
