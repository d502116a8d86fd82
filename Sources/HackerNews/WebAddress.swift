import Basics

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
    var bytes: [UInt8] = []
    for scalar in url.trimmed.unicodeScalars {
      if scalar.value <= 0x20 || (0x7F..<0xA0).contains(scalar.value) {
        bytes.append(text: String(scalar).percentEncoded())
      } else if scalar.isASCII {
        bytes.append(ascii: scalar)
      } else {
        bytes.append(scalar: scalar)
      }
    }
    guard let start = Self.schemeLength(in: bytes[...]) else { return nil }
    let rest = bytes[start...].prefix { $0 != "#" }
    let authority = rest.prefix { $0 != "/" && $0 != "?" && $0 != "\\" }
    let hostAndPort = authority[(authority.lastIndex { $0 == "@" }.map { $0 + 1 } ?? start)...]
    var host = hostAndPort.prefix { $0 != (hostAndPort.first == UInt8(ascii: "[") ? "]" : ":") }
    if host.last == UInt8(ascii: ".") { host.removeLast() }
    guard !host.isEmpty else { return nil }
    let path = rest[authority.endIndex...].prefix { $0 != "?" }
    text = String(bytes: bytes)
    self.host = String(bytes: host).lowercased()
    self.path = String(bytes: path)
    parameters = rest[path.endIndex...].dropFirst().split { $0 == "&" }.map { String(bytes: $0) }
  }

  /// The length of "http://" or "https://" if `bytes` start with one.
  package static func schemeLength(in bytes: some Collection<UInt8>) -> Int? {
    ["https://", "http://"].first { bytes.starts(with: $0.utf8) { $0.lowercased == $1 } }?.utf8.count
  }

  /// The host as the site shows it, without "www.".
  package var site: String { host.removingPrefix("www.")?.nonEmpty ?? host }

  /// The site and each domain above it: blog.example.net, example.net, net.
  package var domains: [String] {
    let labels = site.utf8.split { $0 == "." }.suffix(8)
    return labels.map { String(bytes: site.utf8[$0.startIndex...]) }
  }

  /// The path's parts between slashes, decoded and in lower case.
  package var segments: [String] { path.split(separator: "/").map { $0.percentDecoded().lowercased() } }

  /// A fragment such as "#!topic/1" or "#/post/a", by which a script chooses the page. A slide's number is none.
  var route: String? {
    guard let fragment = text.cut(at: "#")?.after, fragment.hasPrefix("!") || fragment.hasPrefix("/"),
      fragment.contains(where: \.isLetter)
    else { return nil }
    return String(fragment.drop { $0 == "!" || $0 == "/" })
  }

  /// What all spellings of one page share.
  package var pageKey: String { PageName(self).canonical.text }
}
