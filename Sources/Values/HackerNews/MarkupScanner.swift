import Basics

/// Splits the site's HTML into text and tags. A "<" that starts no known tag is text.
struct MarkupScanner {
  enum Piece {
    /// With its entities still encoded.
    case text(ByteView)
    case paragraph
    case italic(Bool)
    case preformatted(Bool)
    case link(target: String, label: String)
    case ignored
  }

  /// Longer than any real tag or link label; it keeps scanning linear on hostile input.
  private static let lookahead = 4096

  private let html: ByteView
  private var position = 0

  init(_ html: ByteView) { self.html = html }

  mutating func next() -> Piece? {
    guard position < html.count else { return nil }
    if html[position] == "<", let piece = tag() { return piece }
    let start = position
    position = html[(start + 1)...].firstIndex { $0 == "<" } ?? html.count
    return .text(ByteView(rebasing: html[start..<position]))
  }

  private mutating func tag() -> Piece? {
    let isClosing = position + 1 < html.count && html[position + 1] == "/"
    let name = html[(position + (isClosing ? 2 : 1))...].prefix(8).prefix(while: \.isLetter)
    guard let end = nextBracket(from: name.endIndex), html[end] == ">" else { return nil }
    let attributes = html[name.endIndex..<end]
    guard attributes.allSatisfy({ $0.isSpace || $0 == "/" }) || attributes.contains(where: { $0 == "=" })
    else {
      return nil
    }
    let piece: Piece
    switch String(bytes: name.map(\.lowercased)) {
    case "p", "br": piece = .paragraph
    case "i", "em": piece = .italic(!isClosing)
    case "pre": piece = .preformatted(!isClosing)
    case "a" where !isClosing:
      position = end + 1
      return link(attributes: attributes)
    case "a", "code", "b", "u", "strong", "font", "span": piece = .ignored
    default: return nil
    }
    position = end + 1
    return piece
  }

  private mutating func link(attributes: Slice<ByteView>) -> Piece {
    guard let value = String(bytes: attributes).cut(at: "href=")?.after.utf8, let quote = value.first else {
      return .ignored
    }
    let target =
      quote == "\"" || quote == "'" ? value.dropFirst().prefix { $0 != quote } : value.prefix { !$0.isSpace }
    let start = position
    position = html[start...].firstIndex { $0 == "<" } ?? html.count
    return .link(
      target: Entities.decoded(String(bytes: target)),
      label: Entities.decoded(String(bytes: html[start..<position])))
  }

  private func nextBracket(from start: Int) -> Int? {
    html[start...].prefix(Self.lookahead).firstIndex { $0 == "<" || $0 == ">" }
  }
}
