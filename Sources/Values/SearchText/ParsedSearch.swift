package enum SearchScope: String, CaseIterable, Sendable {
  case stories, comments, all, articles
}

package enum SearchOrder: String, CaseIterable, Sendable {
  case popular, recent, relevance, oldest, comments
}

/// A search as the index takes it.
package struct ParsedSearch: Equatable, Sendable {
  package enum Matching: Sendable {
    case exact
    /// By how well the words fit, in any form. `order` does not apply.
    case loose
    /// Loose, without the stories that have little in common with the query.
    case close
    /// Like `close`, for a query that is a story's title, which its own perfect fit must not outshine.
    case similar
    /// For a question: the comments that are likeliest to help, from several threads.
    case answers
  }

  package var query: Query
  package var matching = Matching.exact
  package var scope: SearchScope
  package var order: SearchOrder
  /// These items come first, whether or not they match.
  package var leadingIds: [Int] = []
  package var offset = 0
  package var limit = 30
  /// Whether, among comments, an unfinished word may stand for only its common completions, and an order by their
  /// stories may go by only the newest.
  package var allowsApproximation = false
  /// Whether the answer has to keep up with keystrokes, which makes `relevance` rank fewer matches.
  package var isTyping = false

  /// Without a scope or an order, the request gets those that suit the query.
  package init(_ query: Query, scope: SearchScope? = nil, order: SearchOrder? = nil) {
    self.query = query
    self.scope = scope ?? (query.impliesComments ? .comments : .stories)
    self.order = order ?? (self.scope == .stories ? .popular : .recent)
  }
}
