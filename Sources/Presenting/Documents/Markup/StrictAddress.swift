import Basics
import HackerNews

extension WebAddress {
  /// As RFC 3986 has it, which EPUB asks for and browsers do not. Nil if the host cannot be written so.
  var strictText: String? {
    let bytes = Array(text.utf8)
    guard let start = Self.schemeLength(in: bytes) else { return nil }
    let authority = bytes[start...].prefix { $0 != "/" && $0 != "?" && $0 != "#" }
    guard Self.isPlain(authority: String(bytes: authority)) else { return nil }
    let rest = String(bytes: bytes[authority.endIndex...])
    let (place, fragment) = rest.cut(at: "#") ?? (rest, "")
    let scheme = String(bytes: bytes[..<start]).lowercased()
    return scheme + String(bytes: authority) + Self.escaped(place)
      + (fragment.isEmpty ? "" : "#" + Self.escaped(fragment))
  }

  private static func isPlain(authority: String) -> Bool {
    let (host, port) = authority.cut(at: ":") ?? (authority, "80")
    let labels = host.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
    let isName = labels.last?.first?.isLetter == true
    let isNumbers = labels.count == 4 && labels.allSatisfy { UInt8(String(bytes: $0)) != nil }
    return (isName || isNumbers) && port.wholeNumber.flatMap(UInt16.init(exactly:)) != nil
      && labels.allSatisfy { label in
        label.first?.isAlphanumeric == true && label.last?.isAlphanumeric == true
          && label.allSatisfy { $0.isAlphanumeric || $0 == "-" }
      }
  }

  /// A percent sign stays only where it starts an escape.
  private static func escaped(_ text: String) -> String {
    let parts = text.utf8.split(separator: UInt8(ascii: "%"), omittingEmptySubsequences: false)
    return parts.enumerated().map { position, part in
      let isEscape = part.prefix(2).count { Character(Unicode.Scalar($0)).isHexDigit } == 2
      let sign = position == 0 ? "" : isEscape ? "%" : "%25"
      return sign + String(bytes: part).percentEncoded(keeping: ":/?@!$&'()*+,;=")
    }.joined()
  }
}
