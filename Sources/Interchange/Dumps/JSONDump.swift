import Basics
import HackerNews
import JSON

/// Dumps in JSON: Firebase items, Algolia replies and hckrnews entries.
enum JSONDump {
  /// One value a line. A broken line costs only itself.
  static func readLines(_ source: ByteSource, terminator: UInt8, emit: RecordSink) throws {
    while let line = try source.nextLine(terminator: terminator) {
      guard case .text(var bytes) = line else {
        try emit(.tooLarge(line: source.lineNumber))
        continue
      }
      while let last = bytes.last, last.isSpace || last == "," || last == 0x1A { bytes.removeLast() }
      if !bytes.isEmpty { try read(bytes, line: source.lineNumber, emit: emit) }
    }
  }

  /// Arrays and indented objects, an element at a time, so that a huge array is never held whole.
  static func readValues(_ source: ByteSource, emit: RecordSink) throws {
    var splitter = ValueSplitter()
    while let chunk = try source.nextChunk() {
      for byte in chunk where splitter.add(byte) {
        if splitter.isTooLarge {
          try emit(.tooLarge(line: splitter.startLine))
        } else {
          try read(splitter.value, line: splitter.startLine, emit: emit)
        }
      }
    }
    if splitter.isUnfinished { try emit(.bad(line: splitter.startLine, "the JSON is cut short")) }
  }

  static func read(_ bytes: [UInt8], line: Int, emit: RecordSink) throws {
    var values: [JSONValue]
    do {
      values = [try JSONValue(parsing: bytes)]
    } catch {
      return try emit(.bad(line: line, error))
    }
    // Trees are walked with a list, as they can be thousands deep.
    while let value = values.popLast() {
      guard value.kind != .null else { continue }
      let shape = Shape(of: value)
      if let inner = value.elements ?? (shape == .page ? value["hits"]?.elements : nil) {
        values += inner.reversed()
        continue
      }
      if shape == .algolia {
        values += value["children"]?.elements?.filter { $0.kind == .object }.reversed() ?? []
      }
      let item: Item? =
        switch shape {
        case .firebase: Item(firebase: value)
        case .algolia: Item(algolia: value)
        case .hckrnews: Item(hckrnews: value)
        case .page, .unknown: nil
        }
      try emit(
        item.map(DumpRecord.item) ?? .bad(line: line, shape == .unknown ? "not an item" : "no valid id"))
    }
  }

  private enum Shape {
    case firebase, algolia, hckrnews, page, unknown

    init(of value: JSONValue) {
      var shape = Shape.unknown
      var hasStrangers = value.kind != .object
      value.forEachMember { name, _ in
        switch name {
        case "id": break
        case "hits": shape = .page
        case "objectID", "created_at_i", "author", "children": shape = .algolia
        case "link_text", "submitter": shape = .hckrnews
        case "type", "by", "time", "title", "text", "url", "parent", "kids", "deleted", "dead", "score":
          if shape == .unknown { shape = .firebase }
        default: hasStrangers = true
        }
      }
      self = shape == .unknown && !hasStrangers ? .firebase : shape
    }
  }
}

/// Finds the outermost objects in a stream of JSON, and the other elements of its outermost arrays.
private struct ValueSplitter {
  private(set) var value: [UInt8] = []
  private(set) var startLine = 1
  private var line = 1
  private var length = 0
  private var depth = 0
  private var isInArray = false
  private var isInValue = false
  private var isInString = false
  private var isEscaped = false

  var isTooLarge: Bool { length > recordSizeLimit }
  var isUnfinished: Bool { isInValue || isInArray }

  /// Returns true when `value` has become whole.
  mutating func add(_ byte: UInt8) -> Bool {
    if byte == "\n" {
      line += 1
      // No string spans lines, so a lost quote does not swallow the rest of the file.
      isInString = false
    }
    if !isInValue {
      if byte == (isInArray ? "]" : "[") {
        isInArray.toggle()
        startLine = line
        return false
      }
      guard byte == "{" || (isInArray && !byte.isSpace && byte != ",") else { return false }
      value = []
      length = 0
      depth = 0
      startLine = line
      isInValue = true
    }
    if depth == 0, !isInString, byte == "," || byte == "]" {
      isInValue = false
      isInArray = byte == ","
      return true
    }
    length += 1
    if isTooLarge { value = [] } else { value.append(byte) }
    if isEscaped {
      isEscaped = false
    } else if byte == "\"" {
      isInString.toggle()
    } else if isInString {
      isEscaped = byte == "\\"
    } else if byte == "{" || byte == "[" {
      depth += 1
    } else if byte == "}" || byte == "]" {
      depth -= 1
      isInValue = depth > 0
    }
    return !isInValue
  }
}

extension Item {
  /// An entry of a hckrnews.com day file.
  fileprivate init?(hckrnews json: JSONValue) {
    guard let id = json["id"]?.itemId else { return nil }
    self.init(id: id)
    type = json["type"]?.string.flatMap { Item.types.contains($0) ? $0 : nil } ?? "story"
    by = json["submitter"]?.string?.nonEmpty
    title = json["link_text"]?.string?.nonEmpty
    // `date` is when it reached the front page: only a stand-in for when it was posted.
    time = json["time"]?.moment ?? json["date"]?.moment
    url = json["link"]?.string.flatMap { WebAddress($0) == nil || Item.linkedId(in: $0) == id ? nil : $0 }
    score = json["points"]?.count
    descendants = json["comments"]?.count
    dead = json["dead"]?.boolean ?? false
  }
}
