import Basics
import Characters

/// An http or https URL, taken apart.
package struct WebAddress: Hashable, Sendable {
  /// The URL as given, with spaces and control characters percent-encoded.
  package let text: String
  /// In lower case, without a port or user.
  package let host: String
  package let path: String
  package let parameters: [String]

  /// Returns nil for any other scheme, or without a host.
  package init?(_ url: String) {
    let text = Self.escapingInvisibles(in: url.trimmed)
    let bytes = Array(text.utf8)
    guard let start = Self.schemeLength(in: bytes[...]) else { return nil }
    let rest = bytes[start...].prefix { $0 != "#" }
    let authority = rest.prefix { $0 != "/" && $0 != "?" && $0 != "\\" }
    let hostAndPort = authority[(authority.lastIndex { $0 == "@" }.map { $0 + 1 } ?? start)...]
    var host = hostAndPort.prefix { $0 != (hostAndPort.first == UInt8(ascii: "[") ? "]" : ":") }
    if host.last == UInt8(ascii: ".") { host.removeLast() }
    guard !host.isEmpty else { return nil }
    let path = rest[authority.endIndex...].prefix { $0 != "?" }
    self.text = text
    self.host = String(bytes: host).pinnedLowercase
    self.path = String(bytes: path)
    parameters = rest[path.endIndex...].dropFirst().split { $0 == "&" }.map { String(bytes: $0) }
  }

  package static func == (left: Self, right: Self) -> Bool { ExactText(left.text) == ExactText(right.text) }

  package func hash(into hasher: inout Hasher) { hasher.combine(ExactText(text)) }

  private static func escapingInvisibles(in url: String) -> String {
    let isPlain = url.withBytes { bytes in bytes.allSatisfy { (0x21..<0x7F).contains($0) } }
    if isPlain { return url }
    var bytes: [UInt8] = []
    for scalar in url.unicodeScalars {
      if scalar.value <= 0x20 || (0x7F..<0xA0).contains(scalar.value) {
        bytes.append(text: String(scalar).percentEncoded())
      } else {
        bytes.append(scalar: scalar)
      }
    }
    return String(bytes: bytes)
  }

  /// The length of "http://" or "https://" if `bytes` start with one.
  @inlinable package static func schemeLength(in bytes: some Collection<UInt8>) -> Int? {
    func length(of scheme: String) -> Int? {
      bytes.starts(with: scheme.utf8) { $0.lowercased == $1 } ? scheme.utf8.count : nil
    }
    return length(of: "https://") ?? length(of: "http://")
  }

  /// The host as the site shows it, without "www.".
  package var site: String { host.removingPrefix("www.")?.nonEmpty ?? host }

  /// The site and each domain above it: blog.example.net, example.net, net.
  package var domains: [String] {
    site.withBytes { bytes in
      bytes.split { $0 == "." }.suffix(8).map { String(bytes: bytes[$0.startIndex...]) }
    }
  }

  /// The path's parts between slashes, decoded and in lower case.
  package var segments: [String] { segments(upTo: .max) }

  package func segments(upTo count: Int) -> [String] {
    path.withBytes { bytes in
      bytes.split { $0 == "/" }.prefix(count).map { String(bytes: $0).percentDecoded().pinnedLowercase }
    }
  }

  /// A fragment such as "#!topic/1" or "#/post/a", by which a script chooses the page. A slide's number is none.
  var route: String? {
    guard let fragment = text.cut(at: "#")?.after, fragment.hasPrefix("!") || fragment.hasPrefix("/"),
      fragment.contains(where: { $0.isLetter && $0.isPinnedWordCharacter })
    else { return nil }
    return String(fragment.drop { $0 == "!" || $0 == "/" })
  }

  /// What all spellings of one page share.
  package var pageKey: String { PageName(self).canonical.text }
}
