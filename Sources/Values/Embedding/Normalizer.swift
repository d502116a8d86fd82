import Basics
import Characters

/// Cuts text into words as BERT's uncased tokenizer does: without accents or capitals, and with each punctuation
/// mark and Chinese character on its own.
enum Normalizer {
  private static let chinese: [ClosedRange<UInt32>] = [
    0x3400...0x4DBF, 0x4E00...0x9FFF, 0xF900...0xFAFF, 0x20000...0x2A6DF, 0x2A700...0x2B81F,
    0x2B920...0x2CEAF, 0x2F800...0x2FA1F,
  ]

  static func words(in text: some Sequence<Unicode.Scalar>) -> [[Unicode.Scalar]] {
    var words: [[Unicode.Scalar]] = [[]]
    func add(_ scalar: Unicode.Scalar, isAlone: Bool) {
      if isAlone { words += [[scalar], []] } else { words[words.count - 1].append(scalar) }
    }
    for scalar in text where !isDropped(scalar) {
      if scalar.properties.isWhitespace {
        words.append([])
      } else if scalar.isASCII {
        let byte = UInt8(scalar.value)
        add(Unicode.Scalar(byte.lowercased), isAlone: !byte.isAlphanumeric)
      } else {
        let isChinese = chinese.contains { $0.contains(scalar.value) }
        for part in withoutAccents(scalar).flatMap(\.properties.lowercaseMapping.unicodeScalars) {
          add(part, isAlone: isChinese || isPunctuation(part))
        }
      }
    }
    return words.filter { !$0.isEmpty }
  }

  private static func isDropped(_ scalar: Unicode.Scalar) -> Bool {
    switch scalar.properties.generalCategory {
    case .control: scalar != "\t" && scalar != "\n" && scalar != "\r"
    case .format, .privateUse, .nonspacingMark: isKnown(scalar)
    default: scalar == "\u{FFFD}"
    }
  }

  private static func withoutAccents(_ scalar: Unicode.Scalar) -> [Unicode.Scalar] {
    let parts = scalar.decomposition
    return parts.count == 1 ? parts : parts.filter { $0.properties.generalCategory != .nonspacingMark }
  }

  private static func isPunctuation(_ scalar: Unicode.Scalar) -> Bool {
    scalar.isASCII ? !UInt8(scalar.value).isAlphanumeric : isKnown(scalar) && Character(scalar).isPunctuation
  }

  /// The reference's categories are those of Unicode 8, and it takes any later character for a letter.
  private static func isKnown(_ scalar: Unicode.Scalar) -> Bool { scalar.properties.age?.major ?? .max <= 8 }
}
