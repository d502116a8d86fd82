import Archive
import SearchText

extension ParsedSearch {
  /// `relevance` ranks this many matches; the rest follow in an order that an index has.
  var storyWindow: Int { isTyping ? 90 : 1000 }
  var commentWindow: Int { isTyping ? 200 : 10000 }

  var corpora: [Corpus] { Corpus.allCases.filter { scope == .all || $0.rawValue == scope.rawValue } }
}

package struct SearchResult: Sendable {
  package var ids: [Int] = []
  /// False if a request that allows approximation may have missed some of its first hits.
  package var isExact = true
  /// Whether a look past the limit has found nothing.
  package var isKnownToBeAll = false
  /// Set if there were more matching comments than could be ranked: the newest so many were, and the
  /// rest follow them, newest first.
  package var rankedComments: Int?
  /// The matches that mutes kept out of `ids`.
  package var mutedIds: Set<Int> = []
  /// After a loose search, the hits that an exact one would not have found.
  package var looseIds: Set<Int> = []
  /// The loose hits that come before the exact ones, for having far more points.
  package var strongerIds: [Int] = []
  /// After a loose search, all the words that it looked for.
  package var loosePhrases: [Phrase] = []
  /// After a loose search, by story, the words of the query that only its comments have.
  package var discussedWords: [Int: [String]] = [:]
  /// After a question, its words that no comment has.
  package var unknownWords: [String] = []
  /// Why a loose search had to do without meaning, though that is on.
  package var meaningTrouble: String?
}
