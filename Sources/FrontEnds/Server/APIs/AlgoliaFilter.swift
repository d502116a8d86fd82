import Basics
import HTTP
import HackerNews
import SearchText
import Services

/// One of Algolia's tags or numeric filters, as a term of ours.
struct AlgoliaFilter {
  private static let kinds: [String: Query.Kind] = [
    "story": .story, "comment": .comment, "poll": .poll, "job": .job, "ask_hn": .ask, "show_hn": .show,
  ]
  private static let signs = ["<=", ">=", "!=", "<", ">", "="]
  /// Far beyond any real value, and far from overflowing.
  private static let largest = 1e12

  var term: Query.Term
  /// What can pass it at all.
  private(set) var scope = SearchScope.all

  init(tag: String, services: Services) throws {
    let name = tag.removingPrefix("-") ?? tag
    if let kind = Self.kinds[name] {
      term = Query.Term(.type(kind))
      scope = kind == .comment ? .comments : .stories
    } else if tag == "-pollopt" {
      term = Query.Term(.never)
    } else if name == "launch_hn" {
      term = Query.Term(.title(Phrase(words: ["launch", "hn"])))
      scope = .stories
    } else if let author = name.removingPrefix("author_") {
      term = Query.Term(.author(author))
    } else if let story = name.removingPrefix("story_")?.wholeNumber {
      term = Query.Term(.among(Set(try services.threadIds(of: story))))
    } else if name == "front_page" {
      guard try services.feedIds(.top) != nil else {
        throw Refusal.notArchived("the front page")
      }
      term = Query.Term(.among(try services.frontPageIds()))
    } else {
      throw Refusal.unsupported("the tag '\(tag)'")
    }
    term.isNegated = name != tag
    if term.isNegated { scope = .all }
  }

  /// An entry of the parameter `filters`.
  init(expression: String, services: Services) throws {
    let sign = expression.hasPrefix("-") ? "-" : ""
    let entry = String(expression.dropFirst(sign.count))
    if let tag = entry.removingPrefix("_tags:") {
      try self.init(tag: sign + tag, services: services)
    } else if let id = entry.removingPrefix("objectID:")?.filter({ $0 != "\"" }).wholeNumber {
      self.init(Query.Term(.among([id]), isNegated: !sign.isEmpty))
    } else {
      try self.init(comparison: entry, services: services)
      guard !sign.isEmpty else { return }
      term = Query.Term(.group([Query.Clause([scope == .stories ? termForStories : term])]), isNegated: true)
      scope = .all
    }
  }

  private init(_ term: Query.Term) { self.term = term }

  init(comparison: String, services: Services) throws {
    let text = comparison.filter { !$0.isWhitespace }
    let field = String(text.prefix { $0.isLetter || $0 == "_" })
    let rest = text.dropFirst(field.count)
    guard let sign = Self.signs.first(where: rest.hasPrefix), let value = Double(rest.dropFirst(sign.count)),
      value.isFinite
    else { throw Refusal(.badRequest, "'\(comparison)' is not a numeric filter such as points>100") }
    let ranges = Self.ranges(sign, value.clamped(to: -Self.largest...Self.largest))
    switch field {
    case "created_at_i":
      term = Self.any(of: ranges.compactMap(Item.validTimes.intersection).map(Query.Condition.time))
    case "points", "num_comments":
      term = Self.any(of: ranges.map(field == "points" ? Query.Condition.points : Query.Condition.comments))
      scope = .stories
    case "parent_id" where sign == "=":
      term = Query.Term(.among(Set(try ranges.flatMap { try services.replyIds(to: $0.lowerBound) })))
    default: throw Refusal.unsupported("the numeric filter '\(comparison)'")
    }
  }

  /// The filters as one clause, which holds if any of them does.
  static func clause(anyOf filters: [AlgoliaFilter]) -> (clause: Query.Clause, scope: SearchScope) {
    let scopes = Set(filters.map(\.scope))
    let scope = scopes.count == 1 ? scopes.first ?? .all : .all
    var ids: Set<Int>?
    var terms: [Query.Term] = []
    for filter in filters {
      if case .among(let listed) = filter.term.condition, !filter.term.isNegated {
        // One set is looked at directly, where several would each be tried on every item.
        ids = (ids ?? []).union(listed)
      } else {
        terms.append(filter.scope == .stories && scope == .all ? filter.termForStories : filter.term)
      }
    }
    return (Query.Clause(terms + (ids.map { [Query.Term(.among($0))] } ?? [])), scope)
  }

  /// In our search a comment has its story's points. In Algolia's it has none.
  private var termForStories: Query.Term {
    Query.Term(.group([Query.Clause([term]), Query.Clause([Query.Term(.type(.comment), isNegated: true)])]))
  }

  private static func any(of conditions: [Query.Condition]) -> Query.Term {
    guard conditions.count > 1 else { return Query.Term(conditions.first ?? .never) }
    return Query.Term(.group([Query.Clause(conditions.map { Query.Term($0) })]))
  }

  /// The whole numbers that pass a comparison.
  private static func ranges(_ sign: String, _ value: Double) -> [ClosedRange<Int>] {
    let floor = Int(value.rounded(.down))
    let ceiling = Int(value.rounded(.up))
    switch sign {
    case "<": return [Int.min...(ceiling - 1)]
    case "<=": return [Int.min...floor]
    case ">": return [(floor + 1)...Int.max]
    case ">=": return [ceiling...Int.max]
    case "=": return floor == ceiling ? [floor...floor] : []
    default: return ranges("<", value) + ranges(">", value)
    }
  }
}
