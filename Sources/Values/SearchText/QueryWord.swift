import Basics
import HackerNews

/// A stretch of a query between spaces that are not in quotes.
struct QueryWord {
  private static let quotes: Set<Unicode.Scalar> = ["\"", "“", "”", "„"]

  private(set) var source = ""
  /// The word without its quotes and its minus.
  private(set) var body = ""
  private(set) var isNegated = false
  private(set) var isQuoted = false
  private(set) var hasQuotes = false
  /// Whether the query ends inside this word.
  private var isOpen = false
  /// How many of the parentheses at its end close none of its own.
  private(set) var closingCount = 0
  /// Whether its parenthesis came after a filter's name, and so opens a group wherever it stands.
  private(set) var opensFilterGroup = false

  var isOr: Bool { source == "OR" }

  static func split(_ text: some StringProtocol) -> [QueryWord] {
    var words: [QueryWord] = []
    var word = QueryWord()
    var isInQuotes = false
    // The word's own parentheses that are open. Those at its start are not counted: they may open groups.
    var ownDepth = 0
    for scalar in text.unicodeScalars {
      word.isOpen = false
      if scalar.properties.isWhitespace, !isInQuotes {
        if !word.source.isEmpty { words.append(word) }
        word = QueryWord()
        ownDepth = 0
        continue
      }
      let isAtStart = word.source.allSatisfy { $0 == "(" || $0 == "-" }
      let isClosing = scalar == ")" && !isInQuotes
      word.closingCount = isClosing && ownDepth == 0 ? word.closingCount + 1 : 0
      if isClosing { ownDepth = max(0, ownDepth - 1) }
      if scalar == "(", !isInQuotes, !isAtStart { ownDepth += 1 }
      word.append(scalar, isInQuotes: &isInQuotes)
    }
    return word.source.isEmpty ? words : words + [word]
  }

  /// The words with `by:(a OR b)` written out as `(by:a OR by:b)`.
  static func spreadingFilters(over words: [QueryWord]) -> [QueryWord] {
    var filter: (name: String, depth: Int)?
    return words.map { word in
      var (marks, rest) = cutAfterMarks(word.source)
      let opening =
        filter == nil ? rest.cut(at: ":(").flatMap { QueryFilter.isName($0.before) ? $0 : nil } : nil
      if let opening {
        filter = (opening.before, -marks.count { $0 == "(" })
        (marks, rest) = cutAfterMarks(marks + "(" + opening.after)
      }
      guard let (name, depth) = filter, !word.isOr else { return word }
      let hasValue = rest.contains { $0 != ")" }
      var spread = split(marks + (hasValue ? name + ":" : "") + rest).first ?? word
      spread.opensFilterGroup = opening != nil
      spread.isOpen = word.isOpen
      let depthAfter = depth + spread.openings.count - spread.closingCount
      filter = depthAfter > 0 ? (name, depthAfter) : nil
      return spread
    }
  }

  private static func cutAfterMarks(_ text: String) -> (marks: String, rest: String) {
    let marks = text.prefix { $0 == "(" || $0 == "-" }
    return (String(marks), String(text[marks.endIndex...]))
  }

  /// For each parenthesis at its start, whether a minus stands before it.
  var openings: [Bool] {
    var rest = source[...]
    var result: [Bool] = []
    while rest.hasPrefix("(") || rest.hasPrefix("-(") {
      let isNegated = rest.hasPrefix("-")
      result.append(isNegated)
      rest = rest.dropFirst(isNegated ? 2 : 1)
    }
    return result
  }

  /// The word without the parentheses of groups; nil if nothing is left.
  func stripped(openings count: Int, closings: Int) -> QueryWord? {
    guard count + closings > 0 else { return self }
    let length = openings.prefix(count).reduce(0) { $0 + ($1 ? 2 : 1) }
    var inner = Self.split(Substring(source.unicodeScalars.dropFirst(length).dropLast(closings))).first
    if closings > 0 || !isOpen { inner?.isOpen = false }
    return inner
  }

  /// The ways in which the word can match; none if it is only punctuation.
  func terms(calendar: LocalCalendar, isUnfinished: Bool) throws(Failure) -> [Query.Term] {
    let isPrefix = source.hasSuffix("*") || body.hasSuffix("*") || (isUnfinished && isOpen)
    if !isQuoted, var filter = try QueryFilter.parse(body, isPrefix: isPrefix, calendar: calendar) {
      filter.isNegated = filter.isNegated != isNegated
      return [filter]
    }
    return conditions(isPrefix: isPrefix).map { Query.Term($0, isNegated: isNegated) }
  }

  private mutating func append(_ scalar: Unicode.Scalar, isInQuotes: inout Bool) {
    defer { source.unicodeScalars.append(scalar) }
    // A quote opens only at the start of a word or a filter's value, so that 13" is no phrase.
    let mayOpen = body.allSatisfy { $0 == "(" } || [":", ":(", "(-"].contains(where: body.hasSuffix)
    if Self.quotes.contains(scalar), isInQuotes || mayOpen || body.hasSuffix("-(") {
      isQuoted = isQuoted || body.isEmpty
      hasQuotes = true
      isInQuotes.toggle()
    } else if scalar == "-", source.isEmpty {
      isNegated = true
    } else {
      // Two dashes start a flag, such as --force, which is text to look for.
      if scalar == "-", source == "-" { isNegated = false }
      body.unicodeScalars.append(scalar)
      isOpen = !scalar.properties.isWhitespace
    }
  }

  func conditions(isPrefix: Bool) -> [Query.Condition] {
    let hasSpaces = body.contains(where: \.isWhitespace)
    if !hasSpaces, let address = WebAddress(body) { return [.link(address)] }
    guard let phrase = Phrase(body, isPrefix: isPrefix) else { return [] }
    // "example.com" may be a site, and "example.com/page" a URL without its scheme.
    guard !hasSpaces, !phrase.isDotted, let address = WebAddress("https://" + body), address.hasDomainName
    else { return [.text(phrase)] }
    let isWholeSite = PageName(address).text == address.site
    return [.text(phrase), isWholeSite ? .site(SitePath(address)) : .link(address)]
  }
}

extension WebAddress {
  fileprivate var hasDomainName: Bool {
    domains.count > 1 && host.last?.isLetter == true
      && host.utf8.allSatisfy { $0.isAlphanumeric || $0 == "." || $0 == "-" }
  }
}
