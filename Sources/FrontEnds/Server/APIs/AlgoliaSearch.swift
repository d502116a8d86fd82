import Basics
import HTTP
import SearchText
import Services

/// The parameters of a search, read as Algolia reads them.
struct AlgoliaSearch {
  private static let parameters: Set = [
    "query", "tags", "numericFilters", "filters", "page", "hitsPerPage", "restrictSearchableAttributes",
    "typoTolerance", "queryType", "advancedSyntax", "optionalWords", "attributesToRetrieve",
    "attributesToHighlight",
  ]
  private static let largestPage = 1000

  private(set) var request = MirrorRequest()
  let page: Int

  init(_ http: Request, isByDate: Bool, services: Services) throws {
    try http.refuseParameters(other: Self.parameters)
    page = min(try http.number("page") ?? 0, Int(Int32.max))
    request.isByDate = isByDate
    request.limit = min(try http.number("hitsPerPage") ?? request.limit, Self.largestPage)
    request.offset = page * request.limit
    request.correctsSlips = try http.choice("typoTolerance", ["false", "true", "min", "strict"]) != "false"
    _ = try http.choice("advancedSyntax", ["true"])
    try addWords(of: http)
    for (name, value) in http.query where ["tags", "numericFilters", "filters"].contains(name) {
      let groups =
        try name == "filters" ? AlgoliaList.groups(inExpression: value) : AlgoliaList.groups(in: value)
      for group in groups {
        let filters = try group.map { entry in
          let tag = name == "tags" ? entry : name == "filters" ? entry.removingPrefix("_tags:") : nil
          return try tag.map { try AlgoliaFilter(tag: $0, services: services) }
            ?? AlgoliaFilter(comparison: entry, services: services)
        }
        let (clause, scope) = AlgoliaFilter.clause(anyOf: filters)
        request.query.clauses.append(clause)
        narrow(to: scope)
      }
    }
  }

  private mutating func narrow(to scope: SearchScope) {
    guard scope != .all, scope != request.scope else { return }
    if request.scope == .all { request.scope = scope } else { request.query.require(.never) }
  }

  private mutating func addWords(of http: Request) throws {
    let lastIsPrefix = try http.choice("queryType", ["prefixNone", "prefixLast"]) == "prefixLast"
    var clauses = try Query(plainWords: http["query"] ?? "", lastIsPrefix: lastIsPrefix).clauses
    let attributes = Set(AlgoliaList.names(in: http["restrictSearchableAttributes"] ?? ""))
    if !attributes.isEmpty, !clauses.isEmpty {
      clauses = try clauses.flatMap { try restrict($0, to: attributes) }
      if attributes.isSubset(of: ["title", "url", "story_text"]) { narrow(to: .stories) }
      if attributes.isSubset(of: ["comment_text", "story_title"]) { narrow(to: .comments) }
    }
    let optionalWords = Set(FoldedText(http["optionalWords"] ?? "").words)
    func isOptional(_ clause: Query.Clause) -> Bool {
      let words = FoldedText(clause.source).words
      return !words.isEmpty && !clause.terms[0].isNegated && optionalWords.isSuperset(of: words)
    }
    let required = clauses.filter { !isOptional($0) }
    let optional = clauses.filter(isOptional).flatMap(\.terms)
    // Where every word is optional, one of them must match.
    let needsOne = !optional.isEmpty && required.allSatisfy { $0.terms[0].isNegated }
    request.query.clauses = required + (needsOne ? [Query.Clause(optional)] : [])
  }

  /// A word's clause for just some attributes. Our index has a story's title, site and text in one.
  private func restrict(_ clause: Query.Clause, to attributes: Set<String>) throws -> [Query.Clause] {
    func text(_ phrase: Phrase, inComments: Bool) -> Query.Condition {
      let kind = Query.Term(.type(.comment), isNegated: !inComments)
      return .group([Query.Clause([Query.Term(.text(phrase))]), Query.Clause([kind])])
    }
    let phrase = clause.terms.lazy.compactMap {
      if case .text(let phrase) = $0.condition { phrase } else { nil }
    }.first
    let addresses = clause.terms.map(\.condition).filter { if case .text = $0 { false } else { true } }
    let conditions = try attributes.sorted().flatMap { attribute -> [Query.Condition] in
      switch attribute {
      case "title": return phrase.map { [.title($0)] } ?? []
      case "story_title": return phrase.map { [.thread($0)] } ?? []
      case "comment_text" where attributes.count == 1: return clause.terms.map(\.condition)
      case "comment_text": return phrase.map { [text($0, inComments: true)] } ?? []
      case "story_text" where attributes.contains("title"):
        return phrase.map { [text($0, inComments: false)] } ?? []
      case "author": return [.author(clause.source)]
      case "url" where !addresses.isEmpty || attributes.contains("story_text"):
        return addresses.flatMap(\.withPagesBelow)
      case "url":
        throw Refusal.unsupported("looking in url for '\(clause.source)', which is no site or link,")
      default:
        throw Refusal.unsupported("restrictSearchableAttributes=\(attribute) on its own or in that company")
      }
    }
    var restricted = clause
    restricted.terms = (conditions.isEmpty ? [.never] : conditions).map { Query.Term($0) }
    guard clause.terms[0].isNegated else { return [restricted] }
    return conditions.map { Query.Clause([Query.Term($0, isNegated: true)]) }
  }
}

extension Query.Condition {
  fileprivate var withPagesBelow: [Self] {
    guard case .link(let address) = self, address.parameters.isEmpty else { return [self] }
    return [self, .site(.init(address))]
  }
}

extension Request {
  fileprivate func number(_ name: String) throws(Refusal) -> Int? {
    guard let text = self[name]?.nonEmpty else { return nil }
    guard let number = text.wholeNumber else {
      throw Refusal(.badRequest, "\(name) needs a whole number from 0 up, not '\(text)'")
    }
    return number
  }

  /// The first choice is the default.
  fileprivate func choice(_ name: String, _ choices: [String]) throws(Refusal) -> String {
    let value = self[name]?.nonEmpty ?? choices[0]
    guard let known = choices.first(where: { $0.lowercased() == value.lowercased() }) else {
      throw .unsupported("\(name)=\(value)")
    }
    return known
  }
}
