import Basics
import HackerNews

/// The terms under which an item is found, each with a space before and after it.
package struct IndexDocument: Equatable, Sendable {
  /// A story's words are also indexed under their starts, up to this many characters.
  package static let longestIndexedPrefix = 12

  /// A story's title and site; empty for a comment.
  package private(set) var title: [UInt8] = []
  package private(set) var text: [UInt8] = []

  /// With `prefixes`, a story also gets "*r", "*ru" and "*rus" for "rust".
  package init(_ item: Item, prefixes: Bool = false, version: TermsVersion = .current) {
    let item = version.reading(item)
    let wantsPrefixes = prefixes && item.isPost
    if !Item.isBlank(item.text), let html = item.text {
      let plain = Markup.plainBytes(html)
      let folded = plain.withUnsafeBufferPointer { FoldedText(utf8: $0) }
      text = Self.terms(of: folded, prefixes: wantsPrefixes)
      for link in folded.links where item.isComment {
        if let address = WebAddress(String(bytes: plain[link])) {
          text.append(term: version.facet(linkingTo: address).term)
        }
      }
    }
    var facets: [Facet] = [.all]
    if !item.isLive { facets += [.hidden] + (item.dead ? [.dead] : []) + (item.deleted ? [.deleted] : []) }
    if let author = item.by { facets.append(.author(author)) }
    guard item.isPost else {
      if text.isEmpty { text = [32] }
      for facet in facets { text.append(term: facet.term) }
      return
    }
    let address = item.url.flatMap(WebAddress.init)
    if let address {
      facets += [version.facet(linkingTo: address)] + address.domains.map(Facet.site)
      if version.hasPaths { facets += Facet.paths(address.segments(upTo: 2)) }
    }
    if !text.isEmpty { facets.append(.hasText) }
    facets += Query.Kind.allCases.filter { $0 != .story && $0.includes(item) }.map(Facet.type)
    facets += Facet.commentSteps.prefix { $0 <= item.descendants ?? 0 }.map(Facet.minComments)

    title = Self.terms(
      of: FoldedText(Item.isBlank(item.title) ? "" : item.plainTitle ?? ""), prefixes: wantsPrefixes)
    // Between the title and the site, the facets also keep a phrase from spanning the two.
    for facet in facets { title.append(term: facet.term) }
    if let address {
      title += Self.terms(of: FoldedText(Self.name(of: address)), prefixes: wantsPrefixes).dropFirst()
    }
  }

  /// Only the words, which is all that a phrase is looked for in. Facets take as long again to make.
  package init(wordsOf item: Item) {
    if !Item.isBlank(item.text), let html = item.text {
      let folded = Markup.plainBytes(html).withUnsafeBufferPointer { FoldedText(utf8: $0) }
      text = Self.terms(of: folded, prefixes: false)
    }
    guard item.isPost else { return }
    title = Self.terms(of: Item.isBlank(item.title) ? "" : item.plainTitle ?? "")
    guard let address = item.url.flatMap(WebAddress.init) else { return }
    title.append(term: Facet.all.term)
    title += Self.terms(of: Self.name(of: address)).dropFirst()
  }

  /// The terms of plain text, in which a phrase's `needles` can be looked for.
  package static func terms(of text: String) -> [UInt8] { terms(of: FoldedText(text), prefixes: false) }

  /// A copy with more facets.
  package func adding(_ facets: [Facet]) -> IndexDocument {
    var copy = self
    for facet in facets { copy.title.append(term: facet.term) }
    return copy
  }

  /// The site without its last label, or every search for "co" or "ai" would list half the web.
  package static func name(of address: WebAddress) -> String {
    address.site.withBytes { bytes in
      let labels = bytes.split { $0 == "." }
      return String(bytes: Array(labels.prefix(max(1, labels.count - 1)).joined(separator: [32])))
    }
  }

  private static func terms(of folded: FoldedText, prefixes: Bool) -> [UInt8] {
    var result = folded.bytes
    for term in folded.terms where term.isDotted {
      result.append(ascii: ".")
      result.append(contentsOf: folded.bytes[term.range.lowerBound...term.range.upperBound])
    }
    guard prefixes else { return result }
    result.reserveCapacity(result.count * 6)
    folded.bytes.withUnsafeBufferPointer { bytes in
      // In sorted order, a word needs only the starts that it does not share with the one before.
      var previous = bytes[0..<0]
      for range in folded.terms.map(\.range).sorted(by: { bytes[$0].lexicographicallyPrecedes(bytes[$1]) }) {
        let shared = zip(previous, bytes[range]).prefix { $0 == $1 }.count { _ in true }
        var characters = 0
        for end in range.dropFirst() where !UTF8.isContinuation(bytes[end]) {
          characters += 1
          if characters > longestIndexedPrefix { break }
          guard end - range.lowerBound > shared else { continue }
          result.append(ascii: "*")
          result.append(contentsOf: ByteView(rebasing: bytes[range.lowerBound..<end]))
          result.append(32)
        }
        previous = bytes[range]
      }
    }
    return result
  }
}

extension [UInt8] {
  fileprivate mutating func append(term: String) {
    append(text: term)
    append(32)
  }
}
