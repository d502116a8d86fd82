import Basics
internal import CUTF8proc

/// Properties that are the same with every toolchain and every version of utf8proc, as search terms must be.
///
/// Each version of Unicode adds characters, so `Repertoire` says which ones count. Unicode promises never to change a
/// character's case pair or decomposition, so those are left to the library.
extension Unicode.Scalar {
  /// The capitals that are newer than the oldest utf8proc that will do, each with its distance to its small letter.
  private static let newCapitals: [(codes: ClosedRange<UInt32>, distance: Int32)] = [
    (0x1C89...0x1C89, 1), (0xA7CB...0xA7CB, -0xA567), (0xA7CC...0xA7CC, 1), (0xA7CE...0xA7CE, 1),
    (0xA7D2...0xA7D2, 1), (0xA7D4...0xA7D4, 1), (0xA7DA...0xA7DA, 1), (0xA7DC...0xA7DC, -0xA641),
    (0x10D50...0x10D65, 32), (0x16EA0...0x16EB8, 27),
  ]

  /// Whether it is a letter, a mark or a number.
  package var isWordCharacter: Bool { isIn(Repertoire.wordCharacters) }

  /// Whether it is shown as an emoji by default.
  package var isEmoji: Bool { isIn(Repertoire.emoji) }

  package var pinnedLowercase: Unicode.Scalar {
    let code = Int32(value)
    let distance = Self.newCapitals.first { $0.codes.contains(value) }?.distance
    let small = Unicode.Scalar(UInt32(distance.map { code + $0 } ?? utf8proc_tolower(code))) ?? self
    return small == self || (isLetterlike && small.isLetterlike) ? small : self
  }

  /// The canonical one: "e" and an accent for "é".
  package var decomposition: [Unicode.Scalar] {
    var parts = [Int32](repeating: 0, count: 4)
    let count = utf8proc_decompose_char(Int32(value), &parts, parts.count, UTF8PROC_DECOMPOSE, nil)
    return count > 0 ? parts.prefix(count).compactMap { Unicode.Scalar(UInt32($0)) } : [self]
  }

  /// What a letter's decomposition starts with.
  package var base: Unicode.Scalar { isWordCharacter ? decomposition.first ?? self : self }

  /// Letters in circles and squares are symbols, but have cases and are alphabetic.
  fileprivate var isLetterlike: Bool {
    isWordCharacter || (0x24B6...0x24E9).contains(value) || (0x1F130...0x1F189).contains(value)
  }

  private func isIn(_ runs: [UInt32]) -> Bool { !runs.partitionPoint { $0 <= value }.isMultiple(of: 2) }
}

extension String {
  /// Like `lowercased()`, with pinned case pairs.
  package var pinnedLowercase: String {
    guard utf8.contains(where: { $0 >= 0x80 }) else { return lowercased() }
    // This is the one capital whose small form is two characters.
    let scalars = unicodeScalars.flatMap { $0 == "İ" ? ["i", "\u{307}"] : [$0.pinnedLowercase] }
    return String(UnicodeScalarView(scalars))
  }
}

extension Character {
  /// False for the letters and numbers that Unicode has added since, which a newer toolchain would know.
  package var isPinnedWordCharacter: Bool { unicodeScalars.prefix(1).allSatisfy(\.isLetterlike) }
}
