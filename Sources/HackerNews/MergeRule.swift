/// Where a copy of an item came from, least trusted first. The raw values are stored.
package enum Source: Int, Comparable, Sendable {
  case dump = 0
  case algolia = 1
  case firebase = 2

  package static func < (a: Source, b: Source) -> Bool { a.rawValue < b.rawValue }
}

extension Item {
  /// The one rule for combining a stored item with a new copy of it.
  ///
  /// Firebase decides, but a blank never replaces content. Algolia and dumps fill blanks and raise counts;
  /// Algolia also corrects the wording of an item that Firebase has not been asked about.
  package func merging(_ new: Item, from source: Source, storedSource: Source) -> Item {
    source == .firebase ? decided(by: new) : filled(from: new, source: source, storedSource: storedSource)
  }

  private func decided(by new: Item) -> Item {
    var merged = new
    merged.type = new.type ?? type
    merged.time = new.time ?? time
    merged.by = Self.preferring(new.by, to: by)
    merged.title = Self.preferring(new.title, to: title)
    merged.text = Self.preferring(new.text, to: text)
    // A link that is missing beside a real title was removed; otherwise it is only withheld.
    merged.url = new.isLive && !Self.isBlank(new.title) ? new.url : Self.preferring(new.url, to: url)
    merged.score = new.score ?? score
    merged.descendants = new.descendants ?? descendants
    merged.poll = new.poll ?? poll
    merged.parts = new.parts ?? parts
    return merged
  }

  private func filled(from new: Item, source: Source, storedSource: Source) -> Item {
    var merged = self
    merged.type = type ?? new.type
    merged.poll = poll ?? new.poll
    merged.parts = parts ?? new.parts
    merged.score = [score, new.score].compactMap(\.self).max()
    merged.descendants = [descendants, new.descendants].compactMap(\.self).max()
    let corrects = source == .algolia && storedSource != .firebase
    merged.time = corrects ? new.time ?? time : time ?? new.time
    // Deleted content is never filled back in: it may have been erased on purpose.
    if !deleted {
      for field in [\Item.by, \.title, \.url, \.text] {
        let old = self[keyPath: field]
        let offered = new[keyPath: field]
        if Self.isBlank(offered) ? old == nil : corrects || Self.isBlank(old) {
          merged[keyPath: field] = offered
        }
      }
    }
    if storedSource != .firebase {
      merged.parent = corrects ? new.parent ?? parent : parent ?? new.parent
      merged.kids = kids ?? new.kids
    }
    if storedSource == .dump, source == .dump {
      merged.dead = dead || new.dead
      merged.deleted = deleted || new.deleted
    }
    return merged
  }

  private static func preferring(_ new: String?, to old: String?) -> String? {
    isBlank(new) && !isBlank(old) ? old : new ?? old
  }
}
