/// The one rule for combining a stored item with another copy of it.
///
/// A newer copy from Firebase decides, though what it withholds is kept. Every other copy fills blanks and raises
/// counts, and a newer one from Algolia also corrects an item that Firebase has not been asked about.
package struct MergeRule {
  private let stored: Provenance
  private let offered: Provenance
  private let isFirstHand: Bool
  private let now: Int

  /// A copy `isFirstHand` if it was read from the site just now, and so is the newest whatever any clock says.
  package init(stored: Provenance, offered: Provenance, isFirstHand: Bool, now: Int) {
    self.stored = stored
    self.offered = offered
    self.isFirstHand = isFirstHand
    self.now = now
  }

  /// Nil if the copies are of different items, and the offered one is refused.
  package func merge(_ old: Item, with new: Item) -> (item: Item, provenance: Provenance)? {
    guard !old.contradicts(new) else { return prevails ? (new, offered) : nil }
    // A deleted item has only its time to be known by, so a dump's words are kept for it only if that agrees.
    if prevails, new.deleted, stored.source == .dump, old.isOfOtherMoment(than: new) { return (new, offered) }
    // Two archives' clocks need not agree, so only the site itself brings a deleted item back.
    let wouldUndelete = old.deleted && !new.deleted && !isFirstHand
    guard prevails, !wouldUndelete else { return (fill(old, from: new, corrects: false), stored) }
    return (
      offered.source == .firebase ? decide(old, by: new) : fill(old, from: new, corrects: true), offered
    )
  }

  private var prevails: Bool {
    guard offered.source != .dump, offered.source >= stored.source else { return false }
    return isFirstHand || stored.source == .dump || offered.readAt ?? 0 > stored.readAt ?? 0
  }

  private var isKnownToBeOlder: Bool {
    guard !isFirstHand, let offeredAt = offered.readAt, let storedAt = stored.readAt else { return false }
    // A time in the future is from a wrong clock, and proves nothing.
    return offeredAt < storedAt && storedAt <= now
  }

  private func decide(_ old: Item, by new: Item) -> Item {
    var merged = new
    merged.type = new.type ?? old.type
    merged.time = new.time ?? old.time
    merged.by = Self.preferring(new.by, to: old.by)
    merged.poll = new.poll ?? old.poll
    merged.parts = new.parts ?? old.parts
    let ownWords = merged.isComment ? [\Item.text] : [\Item.title, \.url, \.text]
    // What is missing beside real words was removed; otherwise it is only withheld.
    for field in ownWords where !new.showsItsWords || new[keyPath: field]?.isEmpty == false {
      merged[keyPath: field] = Self.preferring(new[keyPath: field], to: old[keyPath: field])
    }
    for count in [\Item.score, \.descendants] where !merged.isComment {
      // Algolia may have raised ours since another archive read its copy.
      let higher = Self.higher(old[keyPath: count], new[keyPath: count])
      merged[keyPath: count] = isFirstHand ? new[keyPath: count] ?? higher : higher
    }
    return merged
  }

  private func fill(_ old: Item, from new: Item, corrects: Bool) -> Item {
    var merged = old
    merged.type = corrects ? new.type ?? old.type : old.type ?? new.type
    merged.time = corrects ? new.time ?? old.time : old.time ?? new.time
    merged.poll = old.poll ?? new.poll
    merged.parts = old.parts ?? new.parts
    for count in [\Item.score, \.descendants] where !isKnownToBeOlder || old[keyPath: count] == nil {
      merged[keyPath: count] = Self.higher(old[keyPath: count], new[keyPath: count])
    }
    // Deleted words may have been erased on purpose, and what Firebase shows in full has no blanks.
    if !old.deleted, stored.source != .firebase || !old.showsItsWords {
      for field in [\Item.by, \.title, \.url, \.text] {
        let (ours, theirs) = (old[keyPath: field], new[keyPath: field])
        if Item.isBlank(theirs) ? ours == nil : corrects || Item.isBlank(ours) {
          merged[keyPath: field] = theirs
        }
      }
    }
    if stored.source != .firebase {
      merged.parent = corrects ? new.parent ?? old.parent : old.parent ?? new.parent
      merged.kids = old.kids ?? new.kids
    }
    if stored.source == .dump, offered.source == .dump {
      merged.dead = old.dead || new.dead
      merged.deleted = old.deleted || new.deleted
    }
    return merged
  }

  private static func preferring(_ new: String?, to old: String?) -> String? {
    Item.isBlank(new) && !Item.isBlank(old) ? old : new ?? old
  }

  private static func higher(_ first: Int?, _ second: Int?) -> Int? {
    first.map { max($0, second ?? $0) } ?? second
  }
}

extension Item {
  fileprivate var showsItsWords: Bool { isLive && !Self.isBlank(isPost ? title : text) }
}
