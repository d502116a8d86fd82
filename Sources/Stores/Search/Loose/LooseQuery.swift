import Archive
import Basics
import SearchText

/// A query taken apart into what must hold and the words that may bend.
struct LooseQuery {
  struct Word: Equatable {
    let text: String
    let isPrefix: Bool

    var isStopWord: Bool { StopWords.contains(text) }

    static func == (left: Self, right: Self) -> Bool {
      ExactText(left.text) == ExactText(right.text) && left.isPrefix == right.isPrefix
    }
  }

  /// A reading of one word, or of two neighbours.
  struct Sense {
    let places: ClosedRange<Int>
    var reading: Reading
  }

  /// Filters, quoted phrases and exclusions.
  let strict: [Query.Clause]
  let words: [Word]
  var senses: [Sense] = []

  init(_ query: Query, lexicon: Lexicon) throws {
    strict = Query(clauses: query.clauses.filter { !$0.isBare }).distinctClauses
    words = query.clauses.filter(\.isBare).flatMap(\.soughtPhrases).flatMap(\.looseWords)
    for (place, word) in words.enumerated() {
      if words.firstIndex(of: word) == place {
        let readings = try lexicon.readings(of: word, isFiltered: !strict.isEmpty)
        let splits = word.isStopWord ? [] : try lexicon.splits(of: word.text)
        senses += (readings + splits).map { Sense(places: place...place, reading: $0) }
      }
      // "How to" does not mean "howto".
      guard let next = words[safe: place + 1], !(word.isStopWord && next.isStopWord),
        let join = try lexicon.join(word.text, next.text)
      else { continue }
      senses.append(Sense(places: place...(place + 1), reading: join))
    }
  }

  /// For putting exact matches in order: each word stands only for itself.
  init(exactly query: Query, lexicon: Lexicon) throws {
    strict = query.distinctClauses
    words = query.soughtPhrases.uniqued.flatMap(\.looseWords)
    for (place, word) in words.enumerated() where words.firstIndex(of: word) == place {
      var reading = try word.isPrefix ? lexicon.completions(of: word.text) : lexicon.itself(word.text)
      // The matches have it, whatever the vocabulary says.
      reading.items = max(1, reading.items)
      senses.append(Sense(places: place...place, reading: reading))
    }
  }

  /// The positions of the senses that are worth looking up, rarest first.
  var tellingSenses: [Int] {
    senses.indices.filter { isTelling(senses[$0]) }.sorted {
      senses[$0].reading.items < senses[$1].reading.items
    }
  }

  /// Everything that is looked for, apart from stop words.
  var phrases: [Phrase] { senses.filter(isTelling).flatMap(\.reading.phrases) }

  /// For each word that some item has, apart from stop words, the phrases that can stand for it. Rarest first.
  var phrasesByWord: [[Phrase]] {
    let known = senses.filter { isTelling($0) && $0.reading.items > 0 && $0.reading.kind != .split }
    let byWord = words.indices.filter { !words[$0].isStopWord }.map { place in
      known.filter { $0.places.contains(place) }.map(\.reading)
    }
    let counted = byWord.filter { !$0.isEmpty }.map {
      (items: $0.reduce(0) { $0 + $1.items }, phrases: $0.flatMap(\.phrases))
    }
    return counted.sorted { $0.items < $1.items }.map(\.phrases)
  }

  /// The share of its words, stop words aside, that some story has in some sense.
  var knownShare: Double {
    let telling = words.indices.filter { !words[$0].isStopWord && words.firstIndex(of: words[$0]) == $0 }
    let known = telling.count { place in senses.contains { $0.places.contains(place) && $0.reading.items > 0 }
    }
    return telling.isEmpty ? 1 : Double(known) / Double(telling.count)
  }

  /// Whether a sense says enough to be worth looking up. Stop words do only if there is nothing else.
  func isTelling(_ sense: Sense) -> Bool {
    sense.places.count > 1 || !words[sense.places.lowerBound].isStopWord || words.allSatisfy(\.isStopWord)
  }
}

extension LooseQuery {
  /// Titles have so few words that many a real one passes for a slip. One that a thread is about is none, so its
  /// corrections are not looked for among topics.
  mutating func trustWords(knownTo index: TopicIndex?) throws {
    for typed in senses where typed.reading.kind == .forms {
      let corrections = senses.indices.filter {
        senses[$0].places == typed.places && senses[$0].reading.kind == .correction
      }
      guard !corrections.isEmpty, let stem = typed.reading.stem, try index?.hasThread(about: stem) == true
      else { continue }
      for position in corrections { senses[position].reading.stem = nil }
    }
  }
}

extension Lexicon {
  /// A word's forms, completions and corrections.
  func readings(of word: LooseQuery.Word, isFiltered: Bool) throws -> [Reading] {
    let completions = word.isPrefix ? [try completions(of: word.text)] : []
    guard !word.isStopWord else { return [try itself(word.text)] + completions }
    let own = try [forms(of: word.text)] + completions
    // If a filter leaves a real word without hits, another word's are no answer.
    let isReal = own.contains { $0.items > 0 }
    let isUnderWay = completions.contains { $0.items > 0 }
    return isUnderWay || (isReal && isFiltered) ? own : try own + corrections(of: word.text)
  }
}

extension Phrase {
  var looseWords: [LooseQuery.Word] {
    words.enumerated().map { LooseQuery.Word(text: $1, isPrefix: isPrefix && $0 == words.count - 1) }
  }
}
