import Basics

/// A query's words, with the parentheses that group taken out of them. Any others stay, as punctuation.
enum QueryToken {
  case word(QueryWord)
  case or
  case open(isNegated: Bool)
  case close

  /// An unfinished query's open groups have no `close`.
  static func tokens(of words: [QueryWord], isUnfinished: Bool) throws(Failure) -> [QueryToken] {
    let pairs = try Parentheses(words, isUnfinished: isUnfinished).groups
    return words.enumerated().flatMap { position, word -> [QueryToken] in
      // Alone, "OR" is a word to look for.
      guard !word.isOr || (words.count == 1 && !isUnfinished) else { return [.or] }
      let openingCount = pairs.count { $0.first == position }
      let closingCount = pairs.count { $0.last == position }
      let inner = word.stripped(openings: openingCount, closings: closingCount)
      return word.openings.prefix(openingCount).map(QueryToken.open) + (inner.map { [.word($0)] } ?? [])
        + Array(repeating: .close, count: closingCount)
    }
  }
}

/// Pairs the parentheses at the ends of words.
private struct Parentheses {
  struct Pair {
    /// The positions of the words that open and close it.
    let first: Int
    var last: Int?
    /// Whether it follows a minus, a filter's name or an OR, or an OR follows it.
    var isOperand: Bool
    var holdsOr = false

    var isGroup: Bool { isOperand || (holdsOr && last != nil) }
  }

  private var pairs: [Pair] = []

  init(_ words: [QueryWord], isUnfinished: Bool) throws(Failure) {
    var open: [Int] = []
    for (position, word) in words.enumerated() {
      if word.isOr, let innermost = open.last { pairs[innermost].holdsOr = true }
      let followsOr = words[safe: position - 1]?.isOr == true
      for (depth, isNegated) in word.openings.enumerated() {
        open.append(pairs.count)
        pairs.append(
          Pair(first: position, isOperand: isNegated || word.opensFilterGroup || (followsOr && depth == 0)))
      }
      let closed = open.suffix(word.closingCount)
      open.removeLast(closed.count)
      for index in closed { pairs[index].last = position }
      guard word.closingCount > 0, words[safe: position + 1]?.isOr == true else { continue }
      if let outermost = closed.first { pairs[outermost].isOperand = true }
      // A smiley is no more a group than any other punctuation.
      let isStray = closed.count < word.closingCount && Phrase(word.source) != nil
      if isStray, !isUnfinished { throw .usage("bad group at '\(word.source)': no '(' opens it") }
    }
    if !isUnfinished, let unclosed = open.map({ pairs[$0] }).first(where: \.isOperand) {
      let source = words[unclosed.first...].map(\.source).joined(separator: " ")
      throw .usage("bad group '\(source)': no ')' closes it")
    }
  }

  /// Those that group, and the others that share a word with one, so that none is left clinging to a filter.
  var groups: [Pair] {
    var groups = pairs.filter(\.isGroup)
    var others = pairs.filter { !$0.isGroup }
    while let index = others.firstIndex(where: { other in groups.contains(where: other.sharesEnd) }) {
      groups.append(others.remove(at: index))
    }
    return groups
  }
}

extension Parentheses.Pair {
  fileprivate func sharesEnd(with other: Self) -> Bool {
    first == other.first || (last != nil && last == other.last)
  }
}
