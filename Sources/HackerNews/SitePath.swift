import Basics

/// A site with its subdomains, or the pages at and below one path of it.
package struct SitePath: Hashable, Sendable {
  package let domain: String
  /// Decoded and in lower case; none for the whole site.
  package let segments: [String]

  package init(_ address: WebAddress) {
    domain = address.site
    segments = address.segments
  }

  package func contains(_ address: WebAddress) -> Bool {
    address.domains.contains(domain)
      && (segments.isEmpty || address.segments(upTo: segments.count) == segments)
  }
}
