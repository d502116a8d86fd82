import Basics
internal import CStemmer

/// Snowball's English stemmer. It belongs to one thread at a time.
package final class Stemmer {
  private let handle = sb_stemmer_new("english", "UTF_8")

  package init() {}

  deinit { sb_stemmer_delete(handle) }

  /// What the forms of a folded word share: "ticket" for "tickets" and "ticketing".
  package func stem(_ word: String) -> String {
    word.withBytes { bytes in
      if Self.isPluralOfAcronym(bytes) { return String(bytes: bytes.dropLast()) }
      guard let handle, let stem = sb_stemmer_stem(handle, bytes.baseAddress, Int32(bytes.count)) else {
        return word
      }
      return String(bytes: ByteView(start: stem, count: Int(sb_stemmer_length(handle))))
    }
  }

  /// Snowball leaves "llms" and "gpus" as they are. Most shorter ones, such as "dns", are no plurals.
  private static func isPluralOfAcronym(_ word: ByteView) -> Bool {
    guard word.count >= 4, word[word.count - 1] == "s", word[word.count - 2] != "s" else { return false }
    let letters = word.dropLast(word.suffix(3).elementsEqual("pus".utf8) ? 2 : 1)
    return letters.allSatisfy { $0.isLetter && !"aeiouy".utf8.contains($0) }
  }
}
