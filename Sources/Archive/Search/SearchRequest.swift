import SearchText

/// Which kind of item a scan looks at. The raw values are stored in the vocabulary.
enum Corpus: String, CaseIterable {
  case stories, comments

  var newestFirst: SearchIndex { self == .stories ? .storiesById : .commentsById }
}

package struct SearchRequest: Equatable, Sendable {
  package enum Scope: String, CaseIterable, Sendable {
    case stories, comments, all, articles
  }

  package enum Order: String, CaseIterable, Sendable {
    case popular, recent, relevance
  }

  package var query: Query
  package var scope: Scope
  package var order: Order
  package var offset = 0
  package var limit = 30
  /// Whether an unfinished word may stand for only its common completions in comments.
  package var allowsApproximation = false

  /// Whether the answer has to keep up with keystrokes, which makes `relevance` rank fewer matches.
  package var isTyping = false

  /// Without a scope or an order, the request gets those that suit the query.
  package init(_ query: Query, scope: Scope? = nil, order: Order? = nil) {
    self.query = query
    self.scope = scope ?? (query.impliesComments ? .comments : .stories)
    self.order = order ?? (self.scope == .stories ? .popular : .recent)
  }

  /// Orders that cannot stop early rank this many matches; the rest follow in the order that can.
  var storyWindow: Int { isTyping ? 90 : 1000 }

  var commentWindow: Int { order == .recent ? 0 : order == .relevance && isTyping ? 200 : 10000 }

  var corpora: [Corpus] { Corpus.allCases.filter { scope == .all || $0.rawValue == scope.rawValue } }
}

package struct SearchResult: Sendable {
  package var ids: [Int] = []
  /// False if only common completions of the last word were looked for.
  package var isExact = true
  /// Set if there were more matching comments than could be ranked: the newest so many were, and the
  /// rest follow them, newest first.
  package var rankedComments: Int?

  package init() {}
}
