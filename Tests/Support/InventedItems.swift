import HackerNews
import JSON

/// SplitMix64, so that a seed gives the same test on every machine.
package struct Seeded: RandomNumberGenerator {
  private var state: UInt64

  package init(_ seed: Int) { state = UInt64(seed) }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
    return second ^ second >> 31
  }

  package mutating func number(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &self) }
  package mutating func chance(_ percent: Int) -> Bool { number(0...99) < percent }
  package mutating func pick<Element>(_ elements: [Element]) -> Element {
    elements[number(0...(elements.count - 1))]
  }
}

/// 2024-05-01 00:00 UTC.
package let mayDay = 1_714_521_600
package let hour = 3600
package let day = 86400

extension Item {
  package static func story(
    _ id: Int, _ title: String = "A story", score: Int = 1, time: Int = mayDay, kids: [Int]? = nil
  ) -> Item {
    var item = Item(id: id)
    (item.type, item.by, item.title, item.score, item.time, item.kids) = (
      "story", "author", title, score, time, kids
    )
    return item
  }

  package static func comment(
    _ id: Int, on parent: Int, _ text: String = "A reply", time: Int = mayDay, kids: [Int]? = nil
  ) -> Item {
    var item = Item(id: id)
    (item.type, item.by, item.text, item.parent, item.time, item.kids) = (
      "comment", "replier", text, parent, time, kids
    )
    return item
  }

  package func with(_ change: (inout Item) -> Void) -> Item {
    var copy = self
    change(&copy)
    return copy
  }
}

extension [Item] {
  package var jsonLines: String { map { $0.firebaseJSON.jsonText + "\n" }.joined() }

  /// A site with ids from 1, spread evenly from `mayDay` on. Replies are in no particular order, and some
  /// items are dead or deleted.
  package static func site(count: Int, spacing: Int, seed: Int = 1) -> [Item] {
    var random = Seeded(seed)
    var items: [Item] = []
    for id in 1...count {
      let time = mayDay + (id - 1) * spacing
      var item = Item.story(id, "Story number\(id)", score: random.pick([1, 3, 40, 120, 500]), time: time)
      if id > 1, random.chance(80) {
        let parent = random.number(Swift.max(1, id - 60)...(id - 1))
        item = .comment(id, on: parent, "Comment number\(id)", time: time)
        var kids = items[parent - 1].kids ?? []
        kids.insert(id, at: random.number(0...kids.count))
        items[parent - 1].kids = kids
      }
      item.dead = random.chance(5)
      item.deleted = random.chance(3)
      items.append(item.redacted)
    }
    return items
  }
}
