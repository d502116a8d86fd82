import Basics
import Platform

/// Splits CSV into records. A record with a stray quote costs only its own line.
struct CSVRecords {
  enum Record {
    case fields([String], line: Int)
    case bad(line: Int, reason: String)
  }

  private let source: ByteSource
  private let delimiter: UInt8
  private let terminator: UInt8
  private let isEscaped: Bool
  /// Lines that a broken record had taken in, last first.
  private var returned: [(bytes: [UInt8], number: Int)] = []
  /// Lines before this one cannot start a second long search for a closing quote.
  private var searchedThrough = 0

  /// With `isEscaped`, the file has `TabEscapes` in place of quotes.
  init(_ source: ByteSource, delimiter: UInt8, terminator: UInt8 = 10, isEscaped: Bool = false) {
    self.isEscaped = isEscaped
    self.source = source
    self.delimiter = delimiter
    self.terminator = terminator
  }

  /// The fields of a single line; none if its quotes are not CSV's, as in a piece of JSON.
  static func fields(of line: some Collection<UInt8>, delimiter: UInt8) -> [String] {
    var splitter = FieldSplitter(delimiter: delimiter)
    splitter.add(Array(line))
    return splitter.isBroken || splitter.isInQuotes ? [] : splitter.fields
  }

  mutating func next() throws -> Record? {
    guard let first = try nextLine() else { return nil }
    guard let bytes = first.bytes else {
      return .bad(line: first.number, reason: ByteSource.tooLarge)
    }
    if isEscaped {
      return .fields(
        TabEscapes.isEnd(bytes[...]) ? [] : TabEscapes.fields(of: bytes[...]), line: first.number)
    }
    var splitter = FieldSplitter(delimiter: delimiter)
    splitter.add(bytes)
    var taken: [(bytes: [UInt8], number: Int)] = []
    var size = bytes.count
    while splitter.isInQuotes, !splitter.isBroken, size <= recordSizeLimit,
      first.number > searchedThrough || taken.count < 1000, let line = try nextLine()
    {
      size += (line.bytes?.count ?? recordSizeLimit) + 64
      taken.append((line.bytes ?? [], line.number))
      splitter.add(line.bytes ?? [])
    }
    guard splitter.isInQuotes || splitter.isBroken else {
      return .fields(splitter.fields, line: first.number)
    }
    returned += taken.reversed()
    searchedThrough = max(searchedThrough, taken.last?.number ?? 0)
    return .bad(
      line: first.number, reason: size > recordSizeLimit ? ByteSource.tooLarge : "a quote is not closed")
  }

  private mutating func nextLine() throws -> (bytes: [UInt8]?, number: Int)? {
    if let line = returned.popLast() { return line }
    guard let line = try source.nextLine(terminator: terminator) else { return nil }
    guard case .text(let bytes) = line else { return (nil, source.lineNumber) }
    return (bytes, source.lineNumber)
  }
}

private struct FieldSplitter {
  let delimiter: UInt8
  private(set) var fields: [String] = []
  private(set) var isInQuotes = false
  private(set) var isBroken = false
  private var field: [UInt8] = []
  private var wasQuoted = false

  init(delimiter: UInt8) { self.delimiter = delimiter }

  mutating func add(_ line: [UInt8]) {
    var end = line.count
    while end > 0, line[end - 1] == "\r" || line[end - 1] == 0x1A { end -= 1 }
    var position = 0
    while position < end {
      let byte = line[position]
      position += 1
      if isInQuotes {
        if byte != "\"" {
          field.append(byte)
        } else if position < end, line[position] == "\"" {
          field.append(byte)
          position += 1
        } else {
          isInQuotes = false
        }
      } else if byte == delimiter {
        endField()
      } else if wasQuoted {
        isBroken = isBroken || !byte.isSpace
      } else if byte == "\"", field.count < 8, field.allSatisfy(\.isSpace) {
        field = []
        isInQuotes = true
        wasQuoted = true
      } else {
        field.append(byte)
      }
    }
    if isInQuotes { field.append(ascii: "\n") } else { endField() }
  }

  private mutating func endField() {
    // Millions of delimiters on one line would cost far more memory than the line did.
    if fields.count < 10000 { fields.append(TextDecoder.text(ofPart: field[...])) }
    field.removeAll(keepingCapacity: true)
    wasQuoted = false
  }
}
