import Basics

/// HTML character references.
package enum Entities {
  private static let longestName = 31
  private static let longestNumber = 10

  /// Nearly all references are to these, so that the whole table seldom has to be read.
  private static let common: [String: Unicode.Scalar] = ["amp": "&", "lt": "<", "gt": ">", "quot": "\""]

  /// `scripts/python/entities.py` writes the table.
  private static let named: [String: [Unicode.Scalar]] = {
    var table: [String: [Unicode.Scalar]] = [:]
    for entry in PackageResources.entities_txt.split(whereSeparator: \.isSpace) {
      let fields = entry.split { $0 == ":" }.map { String(bytes: $0) }
      table[fields[0]] = fields.dropFirst().compactMap { UInt32($0, radix: 16).flatMap(Unicode.Scalar.init) }
    }
    return table
  }()

  /// Decodes each reference once: "&amp;lt;" becomes "&lt;". What is no reference stays as it is.
  package static func decoded(_ html: String) -> String {
    html.withBytes { bytes in
      guard bytes.contains(where: { $0 == "&" }) else { return html }
      var result: [UInt8] = []
      decode(bytes, into: &result)
      return String(bytes: result)
    }
  }

  /// Text made safe for an HTML element or a quoted attribute.
  package static func escaped(_ text: String) -> String {
    var result: [UInt8] = []
    escape(text, into: &result)
    return String(bytes: result)
  }

  package static func escape(_ text: String, into bytes: inout [UInt8]) {
    text.withBytes { text in
      var copied = 0
      for position in text.indices {
        let reference: String
        switch text[position] {
        case "&": reference = "&amp;"
        case "<": reference = "&lt;"
        case ">": reference = "&gt;"
        case "\"": reference = "&quot;"
        default: continue
        }
        bytes += ByteView(rebasing: text[copied..<position])
        bytes.append(text: reference)
        copied = position + 1
      }
      bytes += ByteView(rebasing: text[copied...])
    }
  }

  /// The HTML in which named references other than `names` stand for themselves.
  package static func escapingReferences(in html: String, otherThan names: Set<String>) -> String {
    html.withBytes { bytes in
      var result: [UInt8] = []
      var copied = 0
      for position in bytes.indices where bytes[position] == "&" {
        guard let body = body(ofReferenceAt: position, in: bytes), body.first?.isLetter == true else {
          continue
        }
        let name = String(bytes: body)
        guard !names.contains(name), named[name] != nil else { continue }
        result += bytes[copied...position]
        result.append(text: "amp;")
        copied = position + 1
      }
      guard copied > 0 else { return html }
      result += bytes[copied...]
      return String(bytes: result)
    }
  }

  static func decode(_ html: ByteView, into result: inout [UInt8]) {
    var copied = 0
    for position in html.indices where html[position] == "&" {
      guard let body = body(ofReferenceAt: position, in: html) else { continue }
      result.append(contentsOf: ByteView(rebasing: html[copied..<position]))
      copied = append(reference: body, to: &result) ? position + body.count + 2 : position
    }
    result.append(contentsOf: ByteView(rebasing: html[copied...]))
  }

  /// What stands between an "&" and its ";".
  private static func body(ofReferenceAt start: Int, in html: ByteView) -> ByteView? {
    let body = html[(start + 1)...].prefix(longestName).prefix { $0.isAlphanumeric || $0 == "#" }
    return body.endIndex < html.count && html[body.endIndex] == ";" ? ByteView(rebasing: body) : nil
  }

  /// Returns false if `body` stands for nothing.
  private static func append(reference body: ByteView, to result: inout [UInt8]) -> Bool {
    let isNumber = body.count >= 2 && body[0] == "#"
    if let scalar = isNumber ? scalar(numbered: body) : common[String(bytes: body)] {
      result.append(scalar: scalar)
      return true
    }
    guard let scalars = named[String(bytes: body)] else { return false }
    for scalar in scalars { result.append(scalar: scalar) }
    return true
  }

  private static func scalar(numbered body: ByteView) -> Unicode.Scalar? {
    let radix: UInt64 = body[1].lowercased == "x" ? 16 : 10
    let digits = body[(radix == 16 ? 2 : 1)...]
    guard !digits.isEmpty, body.count <= longestNumber else { return nil }
    var value: UInt64 = 0
    for byte in digits {
      guard let digit = byte.hexValue, digit < radix else { return nil }
      value = value * radix + UInt64(digit)
    }
    return UInt32(exactly: value).flatMap(Unicode.Scalar.init) ?? "\u{FFFD}"
  }
}
