import Basics

#if canImport(FoundationEssentials)
  internal import FoundationEssentials
#else
  internal import Foundation
#endif

extension WebAddress {
  /// Where a link on this page leads; nil unless that is a web page.
  package func resolving(_ link: String) -> WebAddress? {
    if let whole = WebAddress(link) { return whole }
    // Left to itself, `URL` would encode the percent signs too in a link that needs any encoding.
    func encoded(_ text: String) -> String { text.percentEncoded(keeping: "%:/?#[]@!$&'()*+,;=") }
    guard !link.trimmed.isEmpty else { return self }
    let resolved = URL(string: encoded(link.trimmed), relativeTo: URL(string: encoded(text)))
    return resolved.flatMap { WebAddress($0.absoluteString) }
  }
}
