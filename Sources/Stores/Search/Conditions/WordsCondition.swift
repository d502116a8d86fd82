import SearchText

/// A word or a phrase, anywhere in an item.
struct WordsCondition: ConditionKind {
  let phrase: Phrase

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    func words(_ words: some Sequence<String>, isPrefix: Bool = false) -> MatchExpression {
      let column = target.titlesOnly ? "title:" : ""
      return MatchExpression(text: column + MatchExpression.quoted(words) + (isPrefix ? "*" : ""))
    }
    var expression = words(phrase.words, isPrefix: phrase.isPrefix)
    // FTS5 merges the lists of all completions before it answers a prefix. An indexed start is one list.
    if phrase.isPrefix, target.index.holdsStories, let last = phrase.words.last,
      last.unicodeScalars.count <= IndexDocument.longestIndexedPrefix
    {
      expression = MatchExpression(anyOf: [words([last]), words(["*" + last])])
      if phrase.words.count > 1 { expression = words(phrase.words.dropLast()).and(expression).inexact }
    }
    guard phrase.isDotted, let first = phrase.words.first else { return expression }
    return expression.and(words(["." + first], isPrefix: phrase.isPrefix && phrase.words.count == 1))
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    let needles = phrase.needles
    return { candidate in needles.allSatisfy { candidate.document.contains($0, titlesOnly: titlesOnly) } }
  }
}
