import Basics
import HackerNews
import Platform
import SearchText

/// Decides what the user's mutes hide.
///
/// Words are looked for in titles. Comments are hidden only by their author, and bookmarks never.
package struct MuteFilter: Sendable {
  private typealias Needles = [[UInt8]]

  package let conditions: [Query.Condition]
  /// By first word, so that a title costs the same however many words are muted.
  private var phrases: [ArraySlice<UInt8>: [Needles]] = [:]
  /// Single words that may go on, which no whole word of a title leads to.
  private var prefixes: [Needles] = []
  /// By domain.
  private var sites: [String: [SitePath]] = [:]
  private var authors: Set<String> = []

  init(_ rules: [MuteRule]) {
    conditions = rules.flatMap(\.conditions).flatMap { [$0] + $0.plurals }
    for condition in conditions {
      switch condition {
      case .text(let phrase) where phrase.isPrefix && phrase.words.count == 1: prefixes.append(phrase.needles)
      case .text(let phrase): phrases[ArraySlice(phrase.words[0].utf8), default: []].append(phrase.needles)
      case .site(let site): for domain in site.domains { sites[domain, default: []].append(site) }
      case .author(let name): authors.insert(name)
      default: break
      }
    }
  }

  package var isEmpty: Bool { conditions.isEmpty }

  package func hides(_ entry: Entry) -> Bool {
    let item = entry.item
    guard !isEmpty, !entry.isBookmarked else { return false }
    return hides(author: item.by) || (item.isPost && (hidesSite(of: item) || hidesTitle(of: item)))
  }

  func hides(author: String?) -> Bool { !authors.isEmpty && authors.contains(author?.lowercased() ?? "") }

  private func hidesSite(of item: Item) -> Bool {
    guard !sites.isEmpty, let address = item.url.flatMap(WebAddress.init) else { return false }
    return address.domains.flatMap { sites[$0] ?? [] }.contains { $0.contains(address) }
  }

  private func hidesTitle(of item: Item) -> Bool {
    guard !phrases.isEmpty || !prefixes.isEmpty else { return false }
    let terms = IndexDocument.terms(of: item.plainTitle ?? "")
    let candidates = prefixes + terms.split(separator: UInt8(ascii: " ")).flatMap { phrases[$0] ?? [] }
    return candidates.contains { $0.allSatisfy(terms.contains(bytes:)) }
  }
}

extension Query.Condition {
  /// A singular does not count as the same word, or "Windows" would hide "window".
  fileprivate var plurals: [Query.Condition] {
    guard case .text(var phrase) = self, !phrase.isPrefix, let word = phrase.words.popLast() else {
      return []
    }
    return Plurals.of(word).map {
      .text(Phrase(words: phrase.words + [$0], isDotted: phrase.isDotted))
    }
  }
}
