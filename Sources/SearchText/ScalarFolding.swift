import Basics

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

  /// Accented Latin letters by their base, which their Unicode names give: "LATIN SMALL LETTER E WITH ACUTE".
  private static let latinBases: [Unicode.Scalar: String] = {
    var bases: [Unicode.Scalar: String] = [:]
    for scalar in [0xC0...0x24F, 0x1E00...0x1EFF].joined().compactMap({ Unicode.Scalar(UInt32($0)) }) {
      let words = scalar.properties.name?.removingPrefix("LATIN SMALL LETTER ")?.split(separator: " ") ?? []
      if words.count > 2, words[0].count == 1, words[1] == "WITH" { bases[scalar] = words[0].lowercased() }
    }
    return bases
  }()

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
      return isWordCharacter(scalar) ? .ownTerm : .separator
    default:
      if scalar.properties.isEmojiPresentation { return .ownTerm }
      guard isWordCharacter(scalar) else { return .separator }
      let lowercase = scalar.properties.lowercaseMapping.unicodeScalars.first ?? scalar
      let isLatin = lowercase.value < 0x1F00 && !lowercase.isASCII
      return .letters(spelledOut[lowercase] ?? (isLatin ? latinBases[lowercase] : nil) ?? String(lowercase))
    }
  }

  private static func isWordCharacter(_ scalar: Unicode.Scalar) -> Bool {
    switch scalar.properties.generalCategory {
    case .uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter, .nonspacingMark,
      .spacingMark, .decimalNumber, .letterNumber, .otherNumber:
      true
    default: false
    }
  }
}
