import Basics

/// The one place where bytes from outside become UTF-8. It takes them a block at a time.
package final class TextDecoder {
  /// What spreadsheets save in, and what browsers assume.
  private static let legacyCharset = "CP1252"
  private static let byteOrderMark = Array("\u{FEFF}".utf8)
  private static let replacement = Array("\u{FFFD}".utf8)

  /// Nil for UTF-8, which is passed on as it is.
  private let converter: iconv_t?
  /// What to skip where the input is not valid.
  private let unitLength: Int
  /// The start of a character that the next block completes.
  private var unconverted: [UInt8] = []
  private var possibleMark: [UInt8] = []
  private var isAtLineStart = true

  /// Goes by the way that the bytes start, else by the first of the `declared` charsets that is known. Without
  /// either, they are taken for UTF-8.
  package init(start: [UInt8], declared: [String] = []) {
    let shown = Self.charset(shownBy: start)
    let charsets = (shown.map { [$0] } ?? declared).lazy.map { $0.uppercased() }.prefix { $0 != "UTF-8" }
    var opened: (charset: String, converter: iconv_t)?
    for charset in charsets where opened == nil {
      if let converter = iconv_open("UTF-8", charset), Int(bitPattern: converter) != -1 {
        opened = (charset, converter)
      }
    }
    converter = opened?.converter
    unitLength = opened?.charset.hasPrefix("UTF-16") == true ? 2 : 1
  }

  deinit { if let converter { iconv_close(converter) } }

  /// A whole page as text. If nothing says what it is in and it is not valid UTF-8, it is Windows-1252.
  package static func text(of bytes: [UInt8], declared: [String] = []) -> String {
    let isUTF8 = String(validating: bytes, as: UTF8.self) != nil
    let decoder = TextDecoder(start: bytes, declared: isUTF8 ? declared : declared + [legacyCharset])
    return String(bytes: decoder.decode(bytes, isLast: true))
  }

  /// A file that people edit, with line feeds. A byte that is not UTF-8 affects only its own line, and in
  /// JSON, which may be one line, only its own string.
  package static func text(ofLines bytes: [UInt8]) -> String {
    let decoded = TextDecoder(start: bytes).decode(bytes, isLast: true)
    let lines = decoded.split(separator: decoded.lineTerminator, omittingEmptySubsequences: false)
    return lines.map { line in
      String(validating: line, as: UTF8.self)
        ?? line.split(separator: 34, omittingEmptySubsequences: false).map(text(ofPart:)).joined(
          separator: "\"")
    }.joined(separator: "\n")
  }

  /// A field or a line of a file whose start has already been looked at: UTF-8, or else Windows-1252.
  package static func text(ofPart bytes: ArraySlice<UInt8>) -> String {
    String(validating: bytes, as: UTF8.self)
      ?? String(bytes: TextDecoder(start: [], declared: [legacyCharset]).decode(Array(bytes), isLast: true))
  }

  /// Byte order marks are dropped, also those that joining files has left at the starts of lines.
  package func decode(_ block: [UInt8], isLast: Bool) -> [UInt8] {
    var bytes = converter.map { convert(block, with: $0, isLast: isLast) } ?? block
    if !possibleMark.isEmpty { bytes = possibleMark + bytes }
    let cutOff = isLast ? nil : [2, 1].first { bytes.suffix($0) == Self.byteOrderMark.prefix($0) }
    possibleMark = bytes.suffix(cutOff ?? 0)
    if let cutOff { bytes.removeLast(cutOff) }
    if bytes.contains(bytes: Self.byteOrderMark) { bytes = withoutMarks(bytes) }
    isAtLineStart = bytes.last.map(Self.endsLine) ?? isAtLineStart
    return bytes
  }

  /// By a byte order mark, or by the NULs in the first two characters.
  private static func charset(shownBy start: [UInt8]) -> String? {
    let zeros = start.prefix(4).map { $0 == 0 }
    if start.starts(with: [0xFF, 0xFE]) || zeros == [false, true, false, true] { return "UTF-16LE" }
    if start.starts(with: [0xFE, 0xFF]) || zeros == [true, false, true, false] { return "UTF-16BE" }
    return start.starts(with: byteOrderMark) ? "UTF-8" : nil
  }

  private static func endsLine(_ byte: UInt8) -> Bool { byte == "\n" || byte == "\r" }

  private func withoutMarks(_ bytes: [UInt8]) -> [UInt8] {
    var kept: [UInt8] = []
    var rest = bytes[...]
    while let byte = rest.first {
      let isMark = rest.starts(with: Self.byteOrderMark) && kept.last.map(Self.endsLine) ?? isAtLineStart
      if !isMark { kept.append(byte) }
      rest.removeFirst(isMark ? Self.byteOrderMark.count : 1)
    }
    return kept
  }

  private func convert(_ block: [UInt8], with converter: iconv_t, isLast: Bool) -> [UInt8] {
    var input = unconverted + block
    var inputLeft = input.count
    var output: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: min(4 * input.count + 16, 1 << 16))
    input.withUnsafeMutableBytes { input in
      var from = input.baseAddress?.assumingMemoryBound(to: CChar.self)
      while inputLeft > 0 {
        let trouble = buffer.withUnsafeMutableBytes { buffer in
          var to = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
          var room = buffer.count
          let trouble = iconv(converter, &from, &inputLeft, &to, &room) == -1 ? errno : 0
          output += buffer.dropLast(room)
          return trouble
        }
        if trouble == 0 || trouble == E2BIG { continue }
        guard trouble == EILSEQ else { break }
        let skipped = min(unitLength, inputLeft)
        output += Self.replacement
        from = from?.advanced(by: skipped)
        inputLeft -= skipped
      }
    }
    unconverted = input.suffix(inputLeft)
    if isLast {
      // Some converters hold a letter back, in case an accent follows.
      output += buffer.withUnsafeMutableBytes { buffer in
        var to = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
        var room = buffer.count
        iconv(converter, nil, nil, &to, &room)
        return Array(buffer.dropLast(room))
      }
    }
    return output
  }
}
