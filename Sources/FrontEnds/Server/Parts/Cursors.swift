import HTTP
import Platform
import Services

/// Remembers which hits each "more" link comes after, since an address cannot hold them all.
///
/// After a cursor that it has forgotten, a list repeats hits, which the page's script drops. It never skips any.
final class Cursors: Sendable {
  private struct Stretch {
    let earlier: String?
    let ids: [Int]
    let mutedCount: Int
  }

  private struct State {
    var stretches: [String: Stretch] = [:]
    var oldestFirst: [String] = []
    var idCount = 0
  }

  private static let mostIds = 200_000
  private static let mostStretches = 5000

  private let state = Locked(State())

  /// A name for this page's hits together with those before it. The same hits get the same name.
  func cursor(after page: Page<Hit>, following earlier: String?) -> String {
    let stretch = Stretch(earlier: earlier, ids: page.rows.map(\.entry.item.id), mutedCount: page.mutedCount)
    let cursor = Array("\(earlier ?? "") \(stretch.mutedCount) \(stretch.ids.fieldValue)".utf8).fingerprint
    state.withLock { state in
      guard state.stretches.updateValue(stretch, forKey: cursor) == nil else { return }
      state.oldestFirst.append(cursor)
      state.idCount += stretch.ids.count
      while state.idCount > Self.mostIds || state.oldestFirst.count > Self.mostStretches {
        state.idCount -= state.stretches.removeValue(forKey: state.oldestFirst.removeFirst())?.ids.count ?? 0
      }
    }
    return cursor
  }

  func hits(before cursor: String?) -> ShownHits {
    var shown = ShownHits()
    var stretches = state.withLock { $0.stretches }
    var next = cursor
    while let stretch = next.flatMap({ stretches.removeValue(forKey: $0) }) {
      shown.add(ids: stretch.ids, mutedCount: stretch.mutedCount)
      next = stretch.earlier
    }
    return shown
  }
}

extension Visit {
  var shownHits: ShownHits { cursors.hits(before: arguments.text(of: .after)) }

  func address(after page: Page<Hit>) -> Address {
    address.with(.after, cursors.cursor(after: page, following: arguments.text(of: .after)))
  }
}
