import Basics
import HackerNews

extension Query {
  package static let characterLimit = 1000
  package static let termLimit = 64

  /// Parses the query language.
  ///
  /// With `isUnfinished` the text is still being typed: its last word may go on, and a malformed filter is
  /// passed over instead of refused. Dates are read in `calendar`.
  package init(parsing text: String, calendar: Calendar, isUnfinished: Bool = false) throws(Failure) {
    guard text.unicodeScalars.dropFirst(Self.characterLimit).isEmpty else {
      throw .usage("the query is longer than \(Self.characterLimit.grouped) characters")
    }
    let words = QueryWord.split(text)
    var clauses: [Clause] = []
    var joinsPrevious = false
    var termCount = 0
    for word in words {
      if word.source == "OR", words.count > 1 || isUnfinished {
        joinsPrevious = !clauses.isEmpty
        continue
      }
      defer { joinsPrevious = false }
      let terms: [Term]
      do {
        terms = try word.terms(calendar: calendar, isUnfinished: isUnfinished)
      } catch {
        if isUnfinished { continue }
        throw error
      }
      guard let first = terms.first else { continue }
      if case .text(let phrase) = first.condition { termCount += phrase.words.count } else { termCount += 1 }
      guard termCount <= Self.termLimit else {
        throw .usage("the query has more than \(Self.termLimit) terms")
      }
      if joinsPrevious {
        clauses[clauses.count - 1].terms += first.isNegated ? [first] : terms
        clauses[clauses.count - 1].source += " OR " + word.source
      } else if first.isNegated {
        clauses += terms.map { Clause([$0], source: $0 == first ? word.source : "") }
      } else {
        clauses.append(Clause(terms, source: word.source))
      }
    }
    if clauses.isEmpty, !words.isEmpty, !isUnfinished {
      clauses = [Clause([Term(.never)], source: text.trimmed)]
    }
    self.init(clauses: clauses)
  }
}

/// A stretch of a query between spaces that are not in quotes.
private struct QueryWord {
  private static let quotes: Set<Unicode.Scalar> = ["\"", "“", "”", "„"]

  var source = ""
  /// The word without its quotes and its minus.
  var body = ""
  var isNegated = false
  var isQuoted = false
  /// Whether the query ends inside this word.
  var isOpen = false

  static func split(_ text: String) -> [QueryWord] {
    var words: [QueryWord] = []
    var word = QueryWord()
    var isInQuotes = false
    for scalar in text.unicodeScalars {
      word.isOpen = false
      if scalar.properties.isWhitespace, !isInQuotes {
        if !word.source.isEmpty { words.append(word) }
        word = QueryWord()
        continue
      }
      // A quote opens only at the start of a word or a filter's value, so that 13" is no phrase.
      if quotes.contains(scalar),
        isInQuotes || word.body.allSatisfy({ $0 == "(" }) || word.body.hasSuffix(":")
      {
        word.isQuoted = word.isQuoted || word.body.isEmpty
        isInQuotes.toggle()
      } else if scalar == "-", word.source.isEmpty {
        word.isNegated = true
      } else {
        // Two dashes start a flag, such as --force, which is text to look for.
        if scalar == "-", word.source == "-" { word.isNegated = false }
        word.body.unicodeScalars.append(scalar)
        word.isOpen = !scalar.properties.isWhitespace
      }
      word.source.unicodeScalars.append(scalar)
    }
    return word.source.isEmpty ? words : words + [word]
  }

  /// The ways in which the word can match; none if it is only punctuation.
  func terms(calendar: Calendar, isUnfinished: Bool) throws(Failure) -> [Query.Term] {
    if !isQuoted, var filter = try QueryFilter.parse(body, calendar: calendar) {
      filter.isNegated = filter.isNegated != isNegated
      return [filter]
    }
    return conditions(isPrefix: source.hasSuffix("*") || body.hasSuffix("*") || (isUnfinished && isOpen))
      .map { Query.Term($0, isNegated: isNegated) }
  }

  private func conditions(isPrefix: Bool) -> [Query.Condition] {
    let hasSpaces = body.contains(where: \.isWhitespace)
    if !hasSpaces, let address = WebAddress(body) { return [.link(address)] }
    let folded = FoldedText(body)
    guard let first = folded.terms.first else { return [] }
    let text = Query.Condition.text(Phrase(words: folded.words, isPrefix: isPrefix, isDotted: first.isDotted))
    // "example.com" may be a site, and "example.com/page" a URL without its scheme.
    guard !hasSpaces, let address = WebAddress("https://" + body), address.domains.count > 1,
      address.host.utf8.allSatisfy({ $0.isAlphanumeric || $0 == "." || $0 == "-" }), !first.isDotted,
      address.host.last?.isLetter == true
    else { return [text] }
    return [text, address.pageKey == address.site ? .site(address.site) : .link(address)]
  }
}
