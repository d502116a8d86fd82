import Basics

/// A site with its subdomains, or the pages at and below one path of it.
package struct SitePath: Hashable, Sendable {
  /// The sites that have several names.
  private static let namesakes = [
    ["twitter.com", "x.com"], ["youtube.com", "youtu.be", "youtube-nocookie.com"],
  ]

  private let names: [ExactText]
  private let path: [ExactText]

  package init(_ address: WebAddress) {
    let site = address.site
    names = (Self.namesakes.first { $0.contains(site) } ?? [site]).map(ExactText.init)
    path = address.segments.map(ExactText.init)
  }

  /// Each of the site's names.
  package var domains: [String] { names.map(\.text) }

  /// Decoded and in lower case; none for the whole site.
  package var segments: [String] { path.map(\.text) }

  package func contains(_ address: WebAddress) -> Bool {
    address.domains.contains { names.contains(ExactText($0)) }
      && (path.isEmpty || address.segments(upTo: path.count).map(ExactText.init) == path)
  }
}
