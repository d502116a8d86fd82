import Basics
import Characters

/// What a character beyond ASCII contributes to a term.
enum ScalarFolding {
  /// Part of a word. Empty for accents and invisible characters.
  case letters(String)
  /// A whole term, in scripts that put no spaces between words. A phrase of them finds any substring.
  case ownTerm
  case separator

  private static let spelledOut: [Unicode.Scalar: String] = [
    "ß": "ss", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "ı": "i", "ĳ": "ij", "ſ": "s", "µ": "μ", "ς": "σ",
    "ά": "α", "έ": "ε", "ή": "η", "ί": "ι", "ό": "ο", "ύ": "υ", "ώ": "ω", "ϊ": "ι", "ϋ": "υ", "ΐ": "ι",
    "ΰ": "υ",
    "ё": "е", "й": "и", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "²": "2", "³": "3", "₂": "2",
  ]

  /// The Latin letters whose stroke, hook or curl is no accent to Unicode, after the letter that they are found by.
  private static let strokedLetters =
    "aẚ bƀƃ cƈȼ dđƌȡ eɇ fƒ gǥ hħ jɉ kƙ lŀłƚȴ nƞȵ oøǿ pƥ qɋ rɍ sȿ tŧƫƭȶ yƴɏỿ zƶȥɀ"
  private static let strokedBases = strokedLetters.unicodeScalars.split(separator: " ")
    .reduce(into: [Unicode.Scalar: Unicode.Scalar]()) { bases, letters in
      for letter in letters.dropFirst() { bases[letter] = letters.first }
    }

  static func fold(_ scalar: Unicode.Scalar) -> ScalarFolding {
    switch scalar.value {
    case 0xAD, 0x300...0x36F, 0x200C, 0x200D, 0x2060, 0xFE00...0xFE0F, 0x1F3FB...0x1F3FF:
      return .letters("")
    case 0xA0, 0x2BC, 0x2000...0x206F:
      return .separator
    case 0xFF01...0xFF5E:
      let ascii = UInt8(scalar.value - 0xFEE0)
      return ascii.isAlphanumeric ? .letters(String(bytes: [ascii.lowercased])) : .separator
    case 0xE00...0xEFF, 0x1000...0x109F, 0x1780...0x17FF, 0x3005...0x30FF, 0x3400...0x9FFF, 0xAC00...0xD7AF,
      0xF900...0xFAFF, 0xFF66...0xFF9F, 0x20000...0x3FFFF:
      return scalar.isWordCharacter ? .ownTerm : .separator
    default:
      guard scalar.isWordCharacter else { return scalar.isEmoji ? .ownTerm : .separator }
      let small = scalar.pinnedLowercase
      return .letters(spelledOut[small] ?? String(latinBase(of: small) ?? small))
    }
  }

  private static func latinBase(of letter: Unicode.Scalar) -> Unicode.Scalar? {
    guard letter.value < 0x250 || (0x1E00..<0x1F00).contains(letter.value) else { return nil }
    let base = strokedBases[letter] ?? letter.base
    return base.isASCII ? base : nil
  }
}
