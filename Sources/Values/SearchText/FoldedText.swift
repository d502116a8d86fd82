import Basics
import HackerNews

/// Text as search terms: lower case, without accents or punctuation. Items and queries are folded alike.
///
/// "Don’t call C/C++ from Node.js!" becomes `dont call c c++ from node js`.
/// A change to what this produces needs a new `TermsVersion`.
package struct FoldedText: Sendable {
  package struct Term: Sendable {
    /// Where the term is in `bytes`.
    package let range: Range<Int>
    /// Where it came from in the original UTF-8.
    package let source: Range<Int>
    /// Whether a dot stood right before it, as in ".NET", outside a URL.
    package let isDotted: Bool
  }

  /// Longer words are cut here, in items and queries alike.
  private static let termByteLimit = 64

  /// The terms, each with a space before and after it.
  package private(set) var bytes: [UInt8] = [32]
  package private(set) var terms: [Term] = []
  /// Where the original has http and https URLs.
  package private(set) var links: [Range<Int>] = []

  package init(_ text: String) {
    self = text.withBytes { FoldedText(utf8: $0) }
  }

  package init(utf8 text: ByteView) {
    bytes.reserveCapacity(text.count + 64)
    terms.reserveCapacity(text.count / 4 + 1)
    var position = 0
    while position < text.count {
      let byte = text[position]
      if byte < 0x80 && !byte.isAlphanumeric {
        position += 1
      } else if let end = Self.endOfPlainWord(from: position, in: text) {
        let start = bytes.count
        bytes.append(contentsOf: ByteView(rebasing: text[position..<end]))
        endTerm(from: start, source: position..<end, isDotted: false)
        position = end + 1
      } else {
        position = addTerm(from: position, in: text)
      }
    }
    bytes.withUnsafeMutableBufferPointer { bytes in
      for place in bytes.indices { bytes[place] = bytes[place].lowercased }
    }
  }

  package var words: [String] { terms.map { String(bytes: bytes[$0.range]) } }

  /// Nil unless the word is ASCII, and has nothing beside it that `addTerm` would have to look at. Most words are so.
  private static func endOfPlainWord(from start: Int, in text: ByteView) -> Int? {
    var end = start
    while end < text.count, text[end].isAlphanumeric { end += 1 }
    guard end - start <= termByteLimit, start == 0 || text[start - 1] != "." else { return nil }
    switch end < text.count ? text[end] : 32 {
    case " ": return end
    case "&", "'", "+", "#", ":", 0x80...: return nil
    default: return end
    }
  }

  /// Reads the word at `start`, if there is one, and returns where to go on.
  private mutating func addTerm(from start: Int, in text: ByteView) -> Int {
    let termStart = bytes.count
    var end = start
    reading: while end < text.count {
      let byte = text[end]
      if byte.isAlphanumeric {
        if bytes.count - termStart < Self.termByteLimit { bytes.append(byte.lowercased) }
        end += 1
      } else if byte == " " {
        break
      } else if let (joiner, length) = joiner(at: end, in: text, termStart: termStart) {
        if let joiner { bytes.append(joiner) }
        end += length
      } else if byte < 0x80 {
        break
      } else {
        let (scalar, length) = Self.scalar(at: end, in: text)
        switch ScalarFolding.fold(scalar) {
        case .letters(let letters):
          if bytes.count - termStart < Self.termByteLimit { bytes.append(text: letters) }
          end += length
        case .ownTerm where bytes.count == termStart:
          bytes.append(scalar: scalar)
          end += length
          break reading
        case .ownTerm, .separator:
          if bytes.count == termStart { return end + length }
          break reading
        }
      }
    }
    guard bytes.count > termStart else { return end }
    noteLink(startingAt: start, schemeEnd: end, in: text)
    let isInLink = links.last?.contains(start) == true
    let isDotted =
      start > 0 && text[start - 1] == "." && (start < 2 || text[start - 2] != ".") && text[start].isLetter
    let signs = isInLink ? 0 : Self.signLength(at: end, in: text, wordLength: end - start)
    // C++ and C# are not C, but Notepad++ is a Notepad: there the signs are a term of their own.
    let joinsSigns = signs > 0 && end - start == 1
    if joinsSigns { bytes.append(contentsOf: text[end..<(end + signs)]) }
    endTerm(
      from: termStart, source: start..<(joinsSigns ? end + signs : end), isDotted: isDotted && !isInLink)
    if signs > 0, !joinsSigns {
      bytes.append(contentsOf: text[end..<(end + signs)])
      endTerm(from: bytes.count - signs, source: end..<(end + signs), isDotted: false)
    }
    return end + signs
  }

  private mutating func endTerm(from start: Int, source: Range<Int>, isDotted: Bool) {
    terms.append(Term(range: start..<bytes.count, source: source, isDotted: isDotted))
    bytes.append(32)
  }

  /// Punctuation inside a word: the apostrophe of "don't", which is dropped, and the "&" of "AT&T".
  private func joiner(at position: Int, in text: ByteView, termStart: Int) -> (byte: UInt8?, length: Int)? {
    guard bytes.count > termStart, let last = bytes.last, last.isLetter else { return nil }
    func word(from start: Int) -> Slice<ByteView> { text[start...].prefix(3).prefix(while: \.isAlphanumeric) }
    if text[position] == "&" {
      let after = word(from: position + 1)
      return bytes.count - termStart <= 2 && (1...2).contains(after.count) && after.allSatisfy(\.isLetter)
        ? (text[position], 1) : nil
    }
    guard last == "n" else { return nil }
    let length = text[position] == "'" ? 1 : text[position...].starts(with: "’".utf8) ? 3 : 0
    guard length > 0 else { return nil }
    let after = word(from: position + length)
    return after.count == 1 && after.allSatisfy { $0.lowercased == "t" } ? (nil, length) : nil
  }

  /// The length of a "++" or "#" that belongs to the word before it.
  private static func signLength(at end: Int, in text: ByteView, wordLength: Int) -> Int {
    guard end < text.count, text[end] != " ", text[end - 1].isLetter else { return 0 }
    if text[end...].starts(with: "++".utf8) { return 2 }
    let startsWord = end + 1 < text.count && text[end + 1].isLetter
    return text[end] == "#" && wordLength == 1 && !startsWord ? 1 : 0
  }

  private mutating func noteLink(startingAt start: Int, schemeEnd: Int, in text: ByteView) {
    guard schemeEnd < text.count, text[schemeEnd] == ":", links.last?.contains(start) != true,
      WebAddress.schemeLength(in: text[start...]) != nil
    else { return }
    links.append(start..<(text[start...].firstIndex { $0.isSpace || $0 == "\"" || $0 == "<" } ?? text.count))
  }

  private static func scalar(at position: Int, in text: ByteView) -> (Unicode.Scalar, length: Int) {
    var iterator = text[position...].makeIterator()
    var decoder = UTF8()
    guard case .scalarValue(let scalar) = decoder.decode(&iterator) else { return ("\u{FFFD}", 1) }
    return (scalar, UTF8.width(scalar))
  }
}
