import Basics
import HTTP
import SearchText
import Services

/// The parameters of a search, read as Algolia reads them.
struct AlgoliaSearch {
  private static let parameters: Set = [
    "query", "tags", "numericFilters", "filters", "page", "hitsPerPage", "restrictSearchableAttributes",
    "typoTolerance", "queryType", "advancedSyntax", "optionalWords", "attributesToRetrieve",
    "attributesToHighlight", "minWordSizefor1Typo", "minWordSizefor2Typos", "removeWordsIfNoResults",
  ]
  /// These cannot change which hits there are, or their order.
  private static let ignored: Set = [
    "analytics", "analyticsTags", "clickAnalytics", "userToken", "enableABTest", "getRankingInfo", "facets",
    "maxValuesPerFacet", "responseFields", "attributesToSnippet", "highlightPreTag", "highlightPostTag",
    "x-algolia-agent",
  ]
  private static let largestPage = 1000

  private(set) var request = MirrorRequest()
  let page: Int

  init(_ http: Request, isByDate: Bool, services: Services) throws {
    try http.refuseParameters(other: Self.parameters.union(Self.ignored))
    page = min(try http.number("page") ?? 0, Int(Int32.max))
    request.isByDate = isByDate
    request.limit = min(try http.number("hitsPerPage") ?? request.limit, Self.largestPage)
    request.offset = page * request.limit
    if try http.choice("typoTolerance", ["false", "true", "min", "strict"]) != "false" {
      request.shortestSlip = try http.number("minWordSizefor1Typo") ?? 0
    }
    try addWords(of: http)
    for (name, value) in http.query where ["tags", "numericFilters", "filters"].contains(name) {
      let groups =
        try name == "filters" ? AlgoliaList.groups(inExpression: value) : AlgoliaList.groups(in: value)
      for group in groups {
        guard group != [name == "tags" ? "pollopt" : "_tags:pollopt"] else {
          request.wantsPollOptions = true
          continue
        }
        let filters = try group.map { entry in
          switch name {
          case "tags": try AlgoliaFilter(tag: entry, services: services)
          case "filters": try AlgoliaFilter(expression: entry, services: services)
          default: try AlgoliaFilter(comparison: entry, services: services)
          }
        }
        let (clause, scope) = AlgoliaFilter.clause(anyOf: filters)
        request.filters.append(clause)
        narrow(to: scope)
      }
    }
  }

  private mutating func narrow(to scope: SearchScope) {
    guard scope != .all, scope != request.scope else { return }
    if request.scope == .all {
      request.scope = scope
    } else {
      request.filters += Query(requiring: .never).clauses
    }
  }

  private mutating func addWords(of http: Request) throws {
    let lastIsPrefix = try http.choice("queryType", ["prefixLast", "prefixNone"]) == "prefixLast"
    let typed = http["query"] ?? ""
    let text =
      try http.choice("advancedSyntax", ["true", "false"]) == "true" ? typed : Self.withoutSyntax(typed)
    var clauses = try Query(plainWords: text, lastIsPrefix: lastIsPrefix).clauses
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
    let words = required + (needsOne ? [Query.Clause(optional)] : [])
    request.wordChoices = [words] + (try Self.fewerWords(than: words, for: http))
  }

  private static func withoutSyntax(_ text: String) -> String {
    text.split { $0.isWhitespace || "\"“”".contains($0) }.map { $0.drop { $0 == "-" } }.joined(separator: " ")
  }

  /// What to look for, in turn, if nothing has all the words.
  private static func fewerWords(than clauses: [Query.Clause], for http: Request) throws -> [[Query.Clause]] {
    let excluded = clauses.filter { $0.terms[0].isNegated }
    let sought = clauses.filter { !$0.terms[0].isNegated }
    let counts = sought.indices.dropFirst().reversed()
    switch try http.choice("removeWordsIfNoResults", ["none", "lastWords", "firstWords", "allOptional"]) {
    case "lastWords": return counts.map { sought.prefix($0) + excluded }
    case "firstWords": return counts.map { sought.suffix($0) + excluded }
    case "allOptional" where sought.count > 1: return [[Query.Clause(sought.flatMap(\.terms))] + excluded]
    default: return []
    }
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
      case "url": return phrase.map { [.address($0)] } ?? []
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
