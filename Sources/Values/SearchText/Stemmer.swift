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
      guard let handle, let stem = sb_stemmer_stem(handle, bytes.baseAddress, Int32(bytes.count)) else {
        return word
      }
      return String(bytes: ByteView(start: stem, count: Int(sb_stemmer_length(handle))))
    }
  }
}
