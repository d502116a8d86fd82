package enum Spelling {
  /// The choice that `word` most likely misspells or abbreviates, if any is close.
  package static func nearest(to word: String, among choices: [String]) -> String? {
    let typed = Array(word.lowercased().utf8)
    let letters = typed.count(where: { $0 != "-" })
    let scored = choices.map { (choice: $0, distance: distance(typed, Array($0.utf8))) }
    if let best = scored.min(by: { $0.distance < $1.distance }), best.distance <= max(1, (letters + 1) / 3) {
      return best.choice
    }
    return letters < 2 ? nil : choices.first { $0.utf8.starts(with: typed) }
  }

  /// All that one inserted, dropped or replaced letter, or one swap of neighbours, makes of a word.
  package static func slips(of word: String) -> [String] {
    let typed = Array(word.utf8)
    let letters = UInt8(ascii: "a")...UInt8(ascii: "z")
    var slips: [String] = []
    func add(replacing range: Range<Int>, with bytes: [UInt8]) {
      var changed = typed
      changed.replaceSubrange(range, with: bytes)
      if changed != typed, let slip = String(validating: changed, as: UTF8.self) { slips.append(slip) }
    }
    for position in 0...typed.count {
      for letter in letters { add(replacing: position..<position, with: [letter]) }
      guard position < typed.count else { break }
      add(replacing: position..<(position + 1), with: [])
      for letter in letters { add(replacing: position..<(position + 1), with: [letter]) }
      if position > 0 {
        add(replacing: (position - 1)..<(position + 1), with: [typed[position], typed[position - 1]])
      }
    }
    return slips
  }

  /// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
  package static func distance(_ a: [UInt8], _ b: [UInt8]) -> Int {
    var older = [Int](repeating: 0, count: b.count + 1)
    var previous = Array(0...b.count)
    var current = older
    for i in a.indices {
      current[0] = i + 1
      for j in b.indices {
        var best = min(previous[j + 1] + 1, current[j] + 1, previous[j] + (a[i] == b[j] ? 0 : 1))
        if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { best = min(best, older[j - 1] + 1) }
        current[j + 1] = best
      }
      swap(&older, &previous)
      swap(&previous, &current)
    }
    return previous[b.count]
  }
}
