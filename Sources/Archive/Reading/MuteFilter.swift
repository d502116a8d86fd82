import Basics
import HackerNews
import Platform
import SearchText

/// Decides what the user's mutes hide, and keeps count.
///
/// Words are looked for in titles. Comments are hidden only by their author, and bookmarks never.
package final class MuteFilter {
  let conditions: [Query.Condition]
  private var phrases: [Phrase] = []
  private var sites: Set<String> = []
  private var authors: Set<String> = []
  private var hidden: Set<Int> = []

  init(_ rules: [MuteRule]) {
    conditions = rules.flatMap(\.conditions)
    for condition in conditions {
      switch condition {
      case .text(let phrase): phrases.append(phrase)
      case .site(let domain): sites.insert(domain)
      case .author(let name): authors.insert(name)
      default: break
      }
    }
  }

  package var isEmpty: Bool { conditions.isEmpty }

  /// How many items were kept out of lists since the last call.
  package func takeHiddenCount() -> Int {
    defer { hidden = [] }
    return hidden.count
  }

  /// Whether the entry may be listed. If not, it is counted as hidden.
  package func allows(_ entry: Entry) -> Bool {
    guard hides(entry) else { return true }
    hidden.insert(entry.item.id)
    return false
  }

  func hides(_ entry: Entry) -> Bool {
    let item = entry.item
    guard !isEmpty, !entry.isBookmarked else { return false }
    if hides(author: item.by) { return true }
    guard item.isPost else { return false }
    if let address = item.url.flatMap(WebAddress.init), !sites.isDisjoint(with: address.domains) {
      return true
    }
    guard !phrases.isEmpty else { return false }
    let title = IndexDocument.terms(of: item.plainTitle ?? "")
    return phrases.contains { $0.needles.allSatisfy(title.contains(bytes:)) }
  }

  func hides(author: String?) -> Bool { !authors.isEmpty && authors.contains(author?.lowercased() ?? "") }
}
