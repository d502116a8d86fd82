import HackerNews
import SQLite
import SearchText
import Storage

/// Which version of terms the rows of one index have. An upgrade rewrites them in id order.
struct IndexState: Equatable, Sendable {
  static let unbuilt = IndexState(version: 0)

  /// Of the rows above `through`; 0 if there are none yet.
  var version: Int
  /// Of the others.
  var nextVersion: Int
  var through = 0

  var isUpgrading: Bool { through > 0 }

  /// The versions that rows have now.
  var versions: [Int] { isUpgrading ? [nextVersion, version] : [version] }

  func version(ofId id: Int) -> Int { id <= through ? nextVersion : version }

  /// The state once the rows up to `id` have been rewritten, or with nil, all of them.
  func advanced(through id: Int?, towards latest: Int) -> IndexState {
    guard versions != [latest] else { return self }
    // What another release began is finished first.
    let target = isUpgrading ? nextVersion : latest
    guard let id else { return IndexState(version: target) }
    return IndexState(version: version, nextVersion: target, through: max(through, id))
  }
}

extension IndexState {
  init(version: Int) { self.init(version: version, nextVersion: version) }
}

/// The states of the four indexes and of the facts, and from them the rows that an item has.
package struct IndexStates: Equatable, Sendable {
  /// The value of `Meta.indexVersion` that vouches for the tables. With a lower one, they are made afresh.
  static let layout = 1
  package static let unbuilt = IndexStates { _ in .unbuilt }
  static let current = unbuilt.advanced(through: nil)
  private static let factsName = "item_facts"

  var facts = IndexState.unbuilt
  private var indexes: [SearchIndex: IndexState]

  private init(state: (SearchIndex) -> IndexState) {
    indexes = Dictionary(uniqueKeysWithValues: SearchIndex.allCases.map { ($0, state($0)) })
  }

  /// Nil if the tables have to be made afresh. It fails for those of a newer release, which must be left alone.
  init?(_ connection: Connection) throws {
    let layout = try connection.value(of: .indexVersion) ?? 0
    guard layout <= Self.layout else { throw UnusableFile.newerIndex(in: connection.path) }
    guard layout == Self.layout else { return nil }
    let rows = try connection.rows("SELECT name, version, next_version, through FROM index_state") {
      ($0.text(0) ?? "", IndexState(version: $0[1], nextVersion: $0[2], through: $0[3]))
    }
    let stored = Dictionary(uniqueKeysWithValues: rows)
    self.init { stored[$0.rawValue] ?? .unbuilt }
    facts = stored[Self.factsName] ?? .unbuilt
    let newestTerms = indexes.values.flatMap(\.versions).max() ?? 0
    guard newestTerms <= TermsVersion.current.rawValue, facts.versions.allSatisfy({ $0 <= ItemFacts.version })
    else { throw UnusableFile.newerIndex(in: connection.path) }
  }

  subscript(index: SearchIndex) -> IndexState { indexes[index] ?? .unbuilt }

  /// Whether every item is in its indexes, if perhaps under older terms.
  package var canAnswer: Bool { indexes.values.allSatisfy { $0.version > 0 } }

  /// The id up to which nothing is left to rewrite; nil if all is current.
  var upgradedThrough: Int? {
    let outdated = SearchIndex.allCases.filter { self[$0] != Self.current[$0] }.map { self[$0] }
    return (outdated + (facts == Self.current.facts ? [] : [facts])).map(\.through).min()
  }

  func advanced(through id: Int?) -> IndexStates {
    var next = IndexStates { self[$0].advanced(through: id, towards: TermsVersion.current.rawValue) }
    next.facts = facts.advanced(through: id, towards: ItemFacts.version)
    return next
  }

  package func terms(in index: SearchIndex) -> [TermsVersion] {
    self[index].versions.compactMap(TermsVersion.init)
  }

  package func hasFacts(ofId id: Int) -> Bool { facts.version(ofId: id) == ItemFacts.version }

  /// `current` are the item's rows in the newest version, if those are at hand.
  func rows(for item: Item, current: [IndexRow]? = nil) -> [IndexRow] {
    var byVersion: [TermsVersion: [IndexRow]] = current.map { [.current: $0] } ?? [:]
    return SearchIndex.allCases.filter { $0.holds(item) }.flatMap { index -> [IndexRow] in
      guard let version = terms(ofId: item.id, in: index) else { return [] }
      let rows = byVersion[version] ?? IndexRow.rows(for: item, version: version)
      byVersion[version] = rows
      return rows.filter { $0.index == index }
    }
  }

  func rows(for article: Article) -> [IndexRow] {
    terms(ofId: article.id, in: .articlesById).map { IndexRow.rows(for: article, version: $0) } ?? []
  }

  /// False only if the item has the same rows in both states.
  func mayDiffer(from other: IndexStates, for item: Item) -> Bool {
    SearchIndex.allCases.contains { index in
      guard index.holds(item), let version = terms(ofId: item.id, in: index) else { return false }
      return other.terms(ofId: item.id, in: index).map { version.mayDiffer(from: $0, for: item) } ?? true
    }
  }

  func save(to connection: Connection) throws {
    for (name, state) in indexes.map({ ($0.rawValue, $1) }) + [(Self.factsName, facts)] {
      try connection.run(
        "REPLACE INTO index_state VALUES (?, ?, ?, ?)", name, state.version, state.nextVersion, state.through)
    }
    try connection.set(.indexVersion, to: Self.layout)
  }

  private func terms(ofId id: Int, in index: SearchIndex) -> TermsVersion? {
    TermsVersion(rawValue: self[index].version(ofId: id))
  }
}

extension Connection {
  package var indexStates: IndexStates {
    get throws { try IndexStates(self) ?? .unbuilt }
  }
}

extension ArchiveReader {
  /// Whether all of the index has this version of terms, or a later one.
  package func hasTerms(_ version: TermsVersion) throws -> Bool {
    guard version > .first else { return true }
    let states = try connection.indexStates
    return SearchIndex.allCases.allSatisfy { states[$0].version >= version.rawValue }
  }
}
