import HackerNews
import Support

/// What must hold of each stored copy, whoever it came from.
extension Oracle {
  /// A foreign dump that came first can make any claim false, until a refresh has mended it.
  var hasForeignItem: Bool { stored.values.contains(where: \.isForeign) }

  func checkIdentities(before: Oracle) throws {
    for (id, item) in stored.sorted(by: { $0.key < $1.key }) {
      let old = before.stored[id]
      if item.isForeign, old?.isForeign == false {
        throw Violation("a foreign copy replaced an item", "item \(id)")
      }
      let foreignFields = [
        item.title == "foreign", item.text == "foreign", item.url != nil, item.score == 700,
      ]
      if foreignFields.contains(!item.isForeign) { throw Violation("two items were blended", "item \(id)") }
    }
  }

  /// After an import, or a sync from another archive. Only a right clock can tell whose text is the newer.
  func checkNothingTakenBack(before: Oracle, trustsClock: Bool) throws {
    for (id, old) in before.stored.sorted(by: { $0.key < $1.key }) where !old.isForeign {
      guard let item = stored[id] else { continue }
      let wasRead = trustsClock && before.sources[id] != .dump
      let isTakenBack =
        (old.deleted && !item.deleted) || item.points < old.points
        || (wasRead && old.text != "draft" && item.text == "draft")
      if isTakenBack { throw Violation("an old copy took something back", "item \(id)") }
    }
  }

  /// What plain syncs alone must have noticed once a thread has closed.
  func checkClosedThreads(from firstDay: Day, at time: Int) throws {
    for entry in site.entries where entry.item.isComment && entry.isIndexable {
      guard let day = entry.day, day >= firstDay, time - day.utcEnd > 20 * Day.seconds,
        let item = stored[entry.item.id], let truth = site.item(item.id, at: time),
        item.isLive != truth.isLive
      else { continue }
      let state = item.isLive ? "live" : "not live"
      throw Violation("a closed thread is out of date", "item \(item.id) is stored as \(state)")
    }
  }

  /// After a refresh in calm weather, which has read the stories of these days, or every item.
  func checkTruth(on days: ClosedRange<Day>, storiesOnly: Bool, at time: Int) throws {
    for entry in site.entries.prefix(site.highestId(at: time)) {
      guard let truth = site.item(entry.item.id, at: time) else { continue }
      let item = stored[truth.id]?.redacted
      if storiesOnly {
        // A story that is dead on the site and here is in no listing, and its points are seen nowhere.
        guard entry.day.map(days.contains) == true, truth.isPost, entry.isIndexable, item?.isForeign != true,
          truth.isLive || item?.isLive == true
        else { continue }
      }
      guard item?.visibleFields != truth.visibleFields else { continue }
      throw Violation(
        "a refresh did not end in the site's truth",
        "\(item?.json.jsonText ?? "nothing") for \(truth.json.jsonText)")
    }
  }
}

extension Item {
  /// Algolia does not have the order of replies, a deleted story keeps its last score, and a time of 0 is none.
  fileprivate var visibleFields: Item {
    with {
      ($0.kids, $0.story) = (nil, nil)
      if deleted { $0.score = nil }
      if time == 0 { $0.time = nil }
    }
  }
}
