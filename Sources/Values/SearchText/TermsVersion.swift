import Basics
import HackerNews

/// A release's way of turning items into terms. The raw values are stored.
///
/// Removing an item from an index takes the very terms that were put in, and an index goes on answering while it is
/// upgraded. So a change of terms is a new case, and the code for the older ones stays.
package enum TermsVersion: Int, Comparable, Sendable {
  case first = 1
  /// All spellings of a link share a term, and a story has terms for the start of its link's path.
  case canonicalLinks = 2
  /// Every named reference of HTML is decoded.
  case allEntities = 3

  package static let current = allEntities

  private static let earlyEntities: Set = [
    "amp", "lt", "gt", "quot", "apos", "nbsp", "ndash", "mdash", "hellip", "lsquo", "rsquo", "ldquo", "rdquo",
    "copy", "reg", "trade", "euro", "pound", "eacute",
  ]

  package static func < (left: Self, right: Self) -> Bool { left.rawValue < right.rawValue }

  package var hasPaths: Bool { self >= .canonicalLinks }

  /// False only if the item has the same terms in both versions. That spares an upgrade from folding most comments.
  package func mayDiffer(from other: TermsVersion, for item: Item) -> Bool {
    guard self != other else { return false }
    if min(self, other).reading(item) != item { return true }
    guard min(self, other) < .canonicalLinks else { return false }
    guard item.isComment else { return item.url != nil }
    let plain = Markup.plainBytes(item.text ?? "")
    return plain.indices.dropLast().contains { plain[$0] == ":" && plain[$0 + 1] == "/" }
  }

  package func facet(linkingTo address: WebAddress) -> Facet {
    .link(key: self >= .canonicalLinks ? address.pageKey : PageName(address).text)
  }

  /// The item as this version understood it.
  func reading(_ item: Item) -> Item {
    guard self < .allEntities else { return item }
    var read = item
    read.title = item.title.map { Entities.escapingReferences(in: $0, otherThan: Self.earlyEntities) }
    read.text = item.text.map { Entities.escapingReferences(in: $0, otherThan: Self.earlyEntities) }
    return read
  }
}
