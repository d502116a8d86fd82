import Archive
import Basics
import HackerNews
import Upstream

/// Looks at single ids to find the way, in the archive if it can and else at Firebase. It stores nothing.
final class Probe {
  private unowned let session: SyncSession
  /// What Firebase has said in this run; nil for `null`.
  private var answers: [Int: Item?] = [:]

  init(session: SyncSession) { self.session = session }

  /// Those of the ids that the site is known to have an item for. A dump's word is not enough for that.
  func existing(among ids: [Int]) throws -> [Int] {
    try zip(ids, items(ids) { $0.source > .dump }).filter { $1 != nil }.map(\.0)
  }

  /// Those of the ids that have a time, in the given order.
  func landmarks(among ids: [Int]) throws -> [Landmark] {
    try items(ids) { $0.source > .dump || !session.isRefreshing }.compactMap { item in
      guard let item, let time = item.time, SiteTime.isPlausible(time) else { return nil }
      return Landmark(id: item.id, time: time)
    }
  }

  /// Whether all of the ids have items that Algolia would leave out.
  func areUnindexable(_ ids: [Int]) throws -> Bool {
    try items(ids) { $0.source == .firebase }.allSatisfy { item in
      item.map { !$0.isLive || $0.by == nil || $0.time == nil } ?? false
    }
  }

  /// Hands over an item that was fetched here, so that it need not be asked for twice.
  func take(_ id: Int) -> Item? { answers.removeValue(forKey: id) ?? nil }

  private func items(_ ids: [Int], trusting isTrusted: (StoredItem) -> Bool) throws -> [Item?] {
    let stored = try ids.map { id in try session.writer.stored(id).flatMap { isTrusted($0) ? $0.item : nil } }
    let unknown = zip(ids, stored).filter { id, item in item == nil && answers[id] == nil }.map(\.0)
    // The crawler may take an answer while this waits for the others.
    var found = Dictionary(uniqueKeysWithValues: ids.uniqued.map { ($0, answers[$0] ?? nil) })
    for (id, result) in zip(unknown, try session.fetch(unknown.map(session.firebase.item))) {
      switch result {
      case .success(let item):
        answers[id] = .some(item)
        found[id] = item
      case .failure(let failure) where failure.isServiceDown: throw Interruption.unavailable("\(failure)")
      case .failure: answers[id] = .some(nil)
      }
    }
    return zip(ids, stored).map { id, item in item ?? found[id] ?? nil }
  }
}
