import Basics
import HackerNews
import Import

/// Holds a few of a month's items against Firebase's.
struct SampleCheck {
  /// Why the month is not to be believed; nil if it is.
  private(set) var objection: String?
  /// The items that have changed since the dump was made, as a few do.
  private(set) var changedIds: [Int] = []

  init(_ sample: [Item], of month: DumpMonth, session: SyncSession) throws {
    var pairs: [(dumped: Item, actual: Item)] = []
    for (dumped, result) in zip(sample, try session.fetch(sample.map { session.firebase.item($0.id) })) {
      switch result {
      case .success(let actual?): pairs.append((dumped, actual))
      case .failure(let failure) where failure.isServiceDown: throw Interruption.unavailable("\(failure)")
      case .success(nil), .failure: break
      }
    }
    changedIds = pairs.filter { !$0.agrees(with: $1) }.map(\.dumped.id)
    if sample.isEmpty {
      objection = "its file has no items"
    } else if let (dumped, actual) = pairs.first(where: { $0.contradicts($1) }) {
      objection = "id \(dumped.id) is \(dumped.identity) there, but \(actual.identity) on the site"
    } else if 2 * sample.count(where: month.holds) <= sample.count {
      objection = "its items are dated in other months"
    } else if 2 * pairs.count < sample.count {
      objection = "Firebase gave only \(pairs.count) of the \(sample.count.counting("item")) to check it by"
    } else if changedIds.count > 1, 3 * changedIds.count > pairs.count {
      objection = "\(changedIds.count) of the \(pairs.count) items that were checked differ from the site's"
    }
  }
}

extension Item {
  /// In all but the counts and the order of replies, which go on changing.
  func agrees(with actual: Item) -> Bool {
    guard (dead, deleted) == (actual.dead, actual.deleted) else { return false }
    guard actual.isLive else { return true }
    let hasSameWords = [\Item.type, \.by, \.title, \.url, \.text].allSatisfy {
      self[keyPath: $0]?.nonEmpty == actual[keyPath: $0]?.nonEmpty
    }
    return hasSameWords && (time, container) == (actual.time, actual.container)
  }
}
