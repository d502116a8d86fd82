import Basics

/// WordPiece: each word becomes the longest pieces that the model knows.
struct Tokenizer: Sendable {
  private static let tokenLimit = 128
  private static let longestWord = 100
  private static let unknown = 100
  private static let opening = 101
  private static let closing = 102
  /// The reference takes these as they stand, wherever they are in a text.
  private static let specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"].map {
    Array($0.unicodeScalars)
  }

  private let ids: [String: Int]

  /// Takes a piece a line.
  init(vocabulary: [UInt8]) {
    let pieces = vocabulary.split(separator: 10, omittingEmptySubsequences: false).map { String(bytes: $0) }
    ids = Dictionary(zip(pieces, 0...)) { first, _ in first }
  }

  func tokens(of text: String) -> [Int] {
    var tokens: [Int] = []
    var rest = Array(text.unicodeScalars)[...]
    while !rest.isEmpty, tokens.count < Self.tokenLimit {
      let next = Self.firstSpecial(in: rest)
      tokens += Normalizer.words(in: rest[..<(next?.lowerBound ?? rest.endIndex)]).flatMap(pieces)
      if let next { tokens.append(id(of: rest[next], continuesWord: false) ?? Self.unknown) }
      rest = rest[(next?.upperBound ?? rest.endIndex)...]
    }
    return [Self.opening] + tokens.prefix(Self.tokenLimit - 2) + [Self.closing]
  }

  private static func firstSpecial(in text: ArraySlice<Unicode.Scalar>) -> Range<Int>? {
    for start in text.indices where text[start] == "[" {
      if let special = specials.first(where: text[start...].starts) { return start..<start + special.count }
    }
    return nil
  }

  private func pieces(of word: [Unicode.Scalar]) -> [Int] {
    guard word.count <= Self.longestWord else { return [Self.unknown] }
    var pieces: [Int] = []
    var start = 0
    var end = word.count
    while start < word.count {
      guard end > start else { return [Self.unknown] }
      if let piece = id(of: word[start..<end], continuesWord: start > 0) {
        pieces.append(piece)
        start = end
        end = word.count
      } else {
        end -= 1
      }
    }
    return pieces
  }

  private func id(of piece: ArraySlice<Unicode.Scalar>, continuesWord: Bool) -> Int? {
    var text = continuesWord ? "##" : ""
    text.unicodeScalars.append(contentsOf: piece)
    return ids[text]
  }
}
