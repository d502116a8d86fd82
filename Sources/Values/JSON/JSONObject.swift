import Basics

/// A value that can be written as JSON.
package protocol JSONWritable {
  func writeJSON(to bytes: inout [UInt8])
}

extension JSONWritable {
  package var jsonBytes: [UInt8] {
    var bytes: [UInt8] = []
    writeJSON(to: &bytes)
    return bytes
  }

  package var jsonText: String { String(bytes: jsonBytes) }
}

/// A JSON object that keeps its members in the order they were added.
package struct JSONObject: JSONWritable, Sendable, ExpressibleByDictionaryLiteral {
  private var members: [UInt8] = []

  /// Members whose value is nil are left out.
  package init(dictionaryLiteral elements: (String, (any JSONWritable)?)...) {
    for case (let name, let value?) in elements { add(name, value) }
  }

  /// Adds a member, unless `value` is nil.
  package mutating func add(_ name: String, _ value: (some JSONWritable)?) {
    if let value { add(name, value) }
  }

  package mutating func add(_ name: String, _ value: some JSONWritable) {
    if !members.isEmpty { members.append(ascii: ",") }
    name.writeJSON(to: &members)
    members.append(ascii: ":")
    value.writeJSON(to: &members)
  }

  package func writeJSON(to bytes: inout [UInt8]) {
    bytes.append(ascii: "{")
    bytes.append(contentsOf: members)
    bytes.append(ascii: "}")
  }
}

package struct JSONNull: JSONWritable {
  package init() {}
  package func writeJSON(to bytes: inout [UInt8]) { bytes.append(text: "null") }
}

extension Int: JSONWritable {
  package func writeJSON(to bytes: inout [UInt8]) { bytes.append(text: String(self)) }
}

extension Double: JSONWritable {
  package func writeJSON(to bytes: inout [UInt8]) { bytes.append(text: isFinite ? description : "null") }
}

extension Bool: JSONWritable {
  package func writeJSON(to bytes: inout [UInt8]) { bytes.append(text: self ? "true" : "false") }
}

extension Array: JSONWritable where Element: JSONWritable {
  package func writeJSON(to bytes: inout [UInt8]) {
    bytes.append(ascii: "[")
    for (position, element) in enumerated() {
      if position > 0 { bytes.append(ascii: ",") }
      element.writeJSON(to: &bytes)
    }
    bytes.append(ascii: "]")
  }
}

extension String: JSONWritable {
  /// DEL and the C1 controls are escaped too, so that JSON is safe to print on a terminal.
  package func writeJSON(to bytes: inout [UInt8]) {
    bytes.append(ascii: "\"")
    withBytes { text in
      var copied = 0
      for (position, byte) in text.enumerated() {
        let isC1 = byte &- 0x80 < 0x20 && text[position - 1] == 0xC2
        guard byte < 0x20 || byte == 0x7F || byte == "\"" || byte == "\\" || isC1 else { continue }
        bytes.append(contentsOf: text[copied..<(isC1 ? position - 1 : position)])
        copied = position + 1
        switch byte {
        case "\"", "\\": bytes.append(contentsOf: [UInt8(ascii: "\\"), byte])
        case "\n": bytes.append(text: "\\n")
        case "\t": bytes.append(text: "\\t")
        default: bytes.append(text: (byte < 16 ? "\\u000" : "\\u00") + String(byte, radix: 16))
        }
      }
      bytes.append(contentsOf: text[copied...])
    }
    bytes.append(ascii: "\"")
  }
}
