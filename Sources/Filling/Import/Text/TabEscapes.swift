import Basics
import Platform

/// Tab-separated text as ClickHouse and PostgreSQL write it: no quoting, and a backslash before what is special.
enum TabEscapes {
  private static let meanings = Dictionary(
    uniqueKeysWithValues: zip("tnr0bf\\'".utf8, [9, 10, 13, 0, 8, 12, 92, 39] as [UInt8]))

  /// Whether lines are written so, and not as a spreadsheet writes them, with quotes and with backslashes as text.
  static func areUsed(in lines: some Sequence<ArraySlice<UInt8>>, singleLineColumns: [Int]) -> Bool {
    var hasSign = false
    var hasEscape = false
    var hasBareQuote = false
    var hasNull = false
    var hasBareApostrophe = false
    for line in lines where !isEnd(line) {
      for (column, field) in rawFields(of: line).enumerated() {
        if field.elementsEqual("\\N".utf8) {
          hasNull = true
          continue
        }
        let opensQuote = field.starts(with: "\"".utf8)
        if opensQuote, Array(field.dropFirst()).contains(bytes: Array("\"\"".utf8)) { return false }
        hasSign = hasSign || field.elementsEqual("[]".utf8)
        hasBareQuote = hasBareQuote || (!opensQuote && field.contains { $0 == "\"" })
        var rest = field
        while let byte = rest.popFirst() {
          hasBareApostrophe = hasBareApostrophe || byte == "'"
          guard byte == "\\" else { continue }
          guard let meaning = rest.popFirst().flatMap({ meanings[$0] }) else { return false }
          if meaning < 32, singleLineColumns.contains(column) { return false }
          hasEscape = true
          hasSign = hasSign || meaning == "'"
        }
      }
    }
    // ClickHouse escapes every apostrophe. PostgreSQL does not, but has its own mark for null.
    // A "\n" alone may be a piece of code, but whoever left quotes bare does not write CSV.
    return hasNull || (!hasBareApostrophe && (hasSign || (hasEscape && hasBareQuote)))
  }

  /// PostgreSQL's last line.
  static func isEnd(_ line: ArraySlice<UInt8>) -> Bool { line.count <= 3 && line.starts(with: "\\.".utf8) }

  static func fields(of line: ArraySlice<UInt8>) -> [String] {
    rawFields(of: line).map { field in
      guard field.contains(where: { $0 == "\\" }) else { return TextDecoder.text(ofPart: field) }
      guard !field.elementsEqual("\\N".utf8) else { return "" }
      var bytes: [UInt8] = []
      var rest = field
      while let byte = rest.popFirst() {
        let meaning = byte == "\\" ? rest.first.flatMap { meanings[$0] } : nil
        if meaning != nil { rest.removeFirst() }
        bytes.append(meaning ?? byte)
      }
      return TextDecoder.text(ofPart: bytes[...])
    }
  }

  private static func rawFields(of line: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
    line.dropLast(line.last == 13 ? 1 : 0).split(
      separator: 9, maxSplits: 10000, omittingEmptySubsequences: false)
  }
}
