import Basics

/// HTML character references.
package enum Entities {
  private static let named: [String: Unicode.Scalar] = [
    "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "nbsp": "\u{A0}", "ndash": "–", "mdash": "—",
    "hellip": "…", "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "copy": "©", "reg": "®",
    "trade": "™",
    "euro": "€", "pound": "£", "eacute": "é",
  ]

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
    for byte in text.utf8 {
      switch byte {
      case "&": result.append(text: "&amp;")
      case "<": result.append(text: "&lt;")
      case ">": result.append(text: "&gt;")
      case "\"": result.append(text: "&quot;")
      default: result.append(byte)
      }
    }
    return String(bytes: result)
  }

  static func decode(_ html: ByteView, into result: inout [UInt8]) {
    var copied = 0
    var position = 0
    while position < html.count {
      guard html[position] == "&", let end = html[position...].prefix(12).firstIndex(where: { $0 == ";" }),
        let scalar = scalar(named: ByteView(rebasing: html[(position + 1)..<end]))
      else {
        position += 1
        continue
      }
      result.append(contentsOf: ByteView(rebasing: html[copied..<position]))
      result.append(scalar: scalar)
      copied = end + 1
      position = end + 1
    }
    result.append(contentsOf: ByteView(rebasing: html[copied...]))
  }

  private static func scalar(named name: ByteView) -> Unicode.Scalar? {
    guard name.count >= 2, name[0] == "#" else { return named[String(bytes: name)] }
    let radix: UInt64 = name[1].lowercased == "x" ? 16 : 10
    let digits = name[(radix == 16 ? 2 : 1)...]
    var value: UInt64 = 0
    for byte in digits {
      guard let digit = byte.hexValue, digit < radix else { return nil }
      value = value * radix + UInt64(digit)
    }
    return digits.isEmpty ? nil : UInt32(exactly: value).flatMap(Unicode.Scalar.init) ?? "\u{FFFD}"
  }
}
