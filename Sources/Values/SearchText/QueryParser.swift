import Basics
import HackerNews

extension Query {
  package static let characterLimit = 1000
  package static let termLimit = 64
  package static let depthLimit = 8

  /// Parses the query language.
  ///
  /// With `isUnfinished` the text is still being typed: its last word may go on, and a malformed filter or group is
  /// passed over instead of refused. Dates are read in `calendar`.
  package init(parsing text: String, calendar: LocalCalendar, isUnfinished: Bool = false) throws(Failure) {
    try Self.checkLength(of: text)
    let words = QueryWord.spreadingFilters(over: QueryWord.split(text))
    var parser = QueryParser(
      tokens: try QueryToken.tokens(of: words, isUnfinished: isUnfinished)[...], calendar: calendar,
      isUnfinished: isUnfinished)
    let clauses = try parser.clauses(depth: 0)
    let isOnlyPunctuation = clauses.isEmpty && !words.isEmpty && !isUnfinished
    self.init(clauses: isOnlyPunctuation ? [Clause([Term(.never)], source: text.trimmed)] : clauses)
  }

  /// Reads words, phrases in quotes and exclusions. What would be a filter or an operator is a word like any other.
  package init(plainWords text: String, lastIsPrefix: Bool) throws(Failure) {
    try Self.checkLength(of: text)
    let words = QueryWord.split(text)
    let clauses = words.enumerated().flatMap { position, word in
      let isPrefix = lastIsPrefix && position == words.count - 1
      let terms = word.conditions(isPrefix: isPrefix).map { Term($0, isNegated: word.isNegated) }
      let alternatives = word.isNegated || terms.isEmpty ? terms.map { [$0] } : [terms]
      return alternatives.map { Clause($0, source: word.body, isBare: !word.isNegated && !word.hasQuotes) }
    }
    guard FoldedText(text).words.count <= Self.termLimit else { throw Self.tooManyTerms }
    self.init(clauses: clauses.isEmpty && !words.isEmpty ? [Clause([Term(.never)])] : clauses)
  }

  fileprivate static let tooManyTerms = Failure.usage("the query has more than \(termLimit) terms")

  private static func checkLength(of text: String) throws(Failure) {
    guard text.unicodeScalars.dropFirst(characterLimit).isEmpty else {
      throw .usage("the query is longer than \(characterLimit.grouped) characters")
    }
  }
}

private struct QueryParser {
  var tokens: ArraySlice<QueryToken>
  let calendar: LocalCalendar
  let isUnfinished: Bool
  var termCount = 0

  /// Reads up to the end of the query, or of the group that is open.
  mutating func clauses(depth: Int) throws(Failure) -> [Query.Clause] {
    guard depth <= Query.depthLimit else {
      throw .usage("the query has groups more than \(Query.depthLimit) deep")
    }
    // The operands of each OR. An operand is clauses that must all hold.
    var choices: [[[Query.Clause]]] = []
    var followsOr = false
    while let token = tokens.popFirst() {
      let operand: [Query.Clause]
      switch token {
      case .close: return choices.flatMap(Self.either)
      case .or:
        followsOr = !choices.isEmpty
        continue
      case .word(let word): operand = try clauses(of: word)
      case .open(let isNegated): operand = try group(isNegated: isNegated, depth: depth + 1)
      }
      defer { followsOr = false }
      guard !operand.isEmpty else { continue }
      if followsOr { choices[choices.count - 1].append(operand) } else { choices.append([operand]) }
    }
    return choices.flatMap(Self.either)
  }

  private mutating func clauses(of word: QueryWord) throws(Failure) -> [Query.Clause] {
    let terms: [Query.Term]
    do {
      terms = try word.terms(calendar: calendar, isUnfinished: isUnfinished)
    } catch {
      guard isUnfinished else { throw error }
      return []
    }
    guard let first = terms.first else { return [] }
    switch first.condition {
    case .text(let phrase), .title(let phrase), .thread(let phrase): termCount += phrase.words.count
    default: termCount += 1
    }
    guard termCount <= Query.termLimit else { throw Query.tooManyTerms }
    guard first.isNegated else {
      return [Query.Clause(terms, source: word.source, isBare: first.soughtPhrase != nil && !word.hasQuotes)]
    }
    return terms.map { Query.Clause([$0], source: $0 == first ? word.source : "") }
  }

  private mutating func group(isNegated: Bool, depth: Int) throws(Failure) -> [Query.Clause] {
    let inner = try clauses(depth: depth)
    guard !inner.isEmpty else {
      guard isUnfinished else {
        throw .usage("bad group '\(isNegated ? "-" : "")()': it has no word or filter")
      }
      return []
    }
    guard isNegated else { return inner }
    let term = Query.Term(.group(inner), isNegated: true)
    return [Query.Clause([term], source: "-(\(Query(clauses: inner).source))")]
  }

  private static func either(_ operands: [[Query.Clause]]) -> [Query.Clause] {
    guard operands.count > 1 else { return operands[0] }
    let terms = operands.flatMap { $0.count == 1 ? $0[0].terms : [Query.Term(.group($0))] }
    let sources = operands.map { operand in
      let source = Query(clauses: operand).source
      return operand.count(where: { !$0.source.isEmpty }) > 1 ? "(\(source))" : source
    }
    let isBare = operands.joined().allSatisfy(\.isBare)
    return [Query.Clause(terms, source: sources.joined(separator: " OR "), isBare: isBare)]
  }
}
