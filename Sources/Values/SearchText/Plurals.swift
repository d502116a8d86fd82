import Basics

/// The one other form that surely means the same. "Booking" is no book, and "university" no universe.
package enum Plurals {
  private static let impostors: Set = ["aws", "dos", "gps", "ios", "news"]

  /// The ways in which a folded word's plural may be spelled.
  package static func of(_ word: String) -> [String] {
    guard word.count > 1 else { return [] }
    let hisses = ["s", "x", "z", "ch", "sh"].contains(where: word.hasSuffix)
    let spellings = [word + (hisses ? "es" : "s"), word.removingSuffix("y").map { $0 + "ies" }]
    return spellings.compactMap(\.self).filter { !impostors.contains($0) && !StopWords.contains($0) }
  }

  package static func areAPair(_ first: String, _ second: String) -> Bool {
    of(first).contains(second) || of(second).contains(first)
  }
}
