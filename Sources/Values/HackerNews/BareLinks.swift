import Basics

extension Run {
  /// The site leaves URLs in a story's text unlinked, and dumps have lost their tags.
  package func splitAtBareLinks() -> [Run] {
    let bytes = Array(text.utf8)
    var runs: [Run] = []
    var start = 0
    var position = 0
    while position < bytes.count {
      guard let link = Self.link(at: position, in: bytes) else {
        position += 1
        continue
      }
      if position > start { runs.append(Run(String(bytes: bytes[start..<position]), isItalic: isItalic)) }
      runs.append(Run(link, isItalic: isItalic, link: link))
      position += link.utf8.count
      start = position
    }
    guard start > 0 else { return [self] }
    return runs + (start < bytes.count ? [Run(String(bytes: bytes[start...]), isItalic: isItalic)] : [])
  }

  private static func link(at start: Int, in bytes: [UInt8]) -> String? {
    guard bytes[start].lowercased == "h", bytes[safe: start - 1]?.isAlphanumeric != true,
      let schemeLength = WebAddress.schemeLength(in: bytes[start...]),
      bytes[safe: start + schemeLength]?.isAlphanumeric == true
    else { return nil }
    var link = bytes[start...].prefix { !$0.isSpace && !"<>\"".utf8.contains($0) }
    // The sentence's punctuation is not the link's, nor is a parenthesis that the link did not open.
    var strayClosings = link.count { $0 == ")" } - link.count { $0 == "(" }
    while let last = link.last, ".,;:!?'*]".utf8.contains(last) || (last == ")" && strayClosings > 0) {
      if last == ")" { strayClosings -= 1 }
      link.removeLast()
    }
    return String(bytes: link)
  }
}
