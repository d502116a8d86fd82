import Basics
import HackerNews
import Upstream

extension Assumptions {
  /// On a quiet site, the index is not behind if it lacks only so many items, which may well be dead.
  private static let quietIds = 5
  private static let smallPage = 20

  func testAlgolia() {
    let name = algolia.service.name
    let latest = test(name, "search_by_date gives readable hits, newest first") {
      let page = try hits(.everything, times: 0...(settings.now + 365 * Schedule.day), size: Algolia.pageSize)
      try expect(!page.items.isEmpty, else: "it gives none")
      try expect(Self.descend(page.items.map { $0.time ?? 0 }), else: "they are in another order")
      try expectCommentsAreWhole(page.items)
      return page
    }
    test(name, "a filter on time holds, and a page that is not full is the last") {
      let page = try given(latest)
      let end = try given(page.items.last?.time) - 1
      let rest = try hits(.everything, times: 0...max(0, end)).items
      try expect(page.isFull || rest.isEmpty, else: "more hits follow a page of \(page.items.count.grouped)")
    }
    test(name, "the index keeps up with the site") {
      let (site, hits) = (try given(newest), try given(latest).items)
      let lag = (site.time ?? 0) - (hits.compactMap(\.time).max() ?? 0)
      let isQuiet = site.id - (hits.map(\.id).max() ?? 0) <= Self.quietIds
      try expect(
        lag < Schedule.hour / 2 || isQuiet,
        else: "it is \(lag.asDuration) behind, so Firebase is asked instead")
    }
    test(name, "tags and a filter on points find a story as Firebase has it") {
      _ = try given(latest)
      try findStory(given(story))
    }
    test(name, "search ranks stories by points") {
      _ = try given(latest)
      let points = try hits(.storiesByPoints, times: 0...settings.now).items.map(\.points)
      try expect(!points.isEmpty && Self.descend(points), else: "they are in another order")
    }
    test(name, "items/ID gives 404 for an id that is not in use") {
      _ = try given(latest)
      let id = try given(newest).id + Self.unusedIdGap
      try expect(try algolia.item(id).sendOnce() == nil, else: "it gives an item")
    }
    test(name, "items/ID gives the item of a hit") {
      let item = try given(given(latest).items.first(where: \.isComment) ?? story)
      let indexed = try algolia.item(item.id).sendOnce()
      try expect(
        (indexed?.by, indexed?.time, indexed?.type) == (item.by, item.time, item.type),
        else: "item \(item.id) differs")
    }
  }

  private static func descend(_ numbers: [Int]) -> Bool { numbers == numbers.sorted(by: >) }

  private func hits(_ selection: Algolia.Selection, times: ClosedRange<Int>, size: Int = smallPage) throws
    -> Algolia.Page
  {
    let page = try algolia.page(selection, times: times, size: size).sendOnce()
    let isReadable = !page.hasGaps && page.items.allSatisfy { $0.type != nil && $0.time != nil }
    try expect(isReadable, else: "some hits lack an objectID, a type among their _tags, or created_at_i")
    try expect(page.items.allSatisfy { times.contains($0.time ?? 0) }, else: "it gives hits from other times")
    try expect(selection == .everything || page.items.allSatisfy(\.isPost), else: "it ignores tags")
    return page
  }

  private func expectCommentsAreWhole(_ items: [Item]) throws {
    let comments = items.filter(\.isComment)
    let isWhole =
      comments.isEmpty
      || comments.contains { $0.text != nil && $0.parent != nil && $0.story != nil && $0.by != nil }
    try expect(isWhole, else: "comments lack comment_text, parent_id, story_id or author")
  }

  /// Algolia's points lag, so the filter asks for few.
  private func findStory(_ story: Item) throws {
    let (time, minPoints) = (try given(story.time), 2)
    guard story.points >= 5 * minPoints else { throw Untestable() }
    let found = try hits(.stories(minPoints: minPoints), times: (time - Schedule.hour)...time, size: 200)
      .items
    guard let hit = found.first(where: { $0.id == story.id }) else {
      throw Failure("story \(story.id) is not found")
    }
    try expect(
      found.allSatisfy { $0.points >= minPoints }, else: "it gives stories with fewer points, or none")
    let isSame =
      (hit.by, hit.time) == (story.by, story.time) && hit.title != nil
      && (hit.url == nil) == (story.url?.nonEmpty == nil)
    try expect(isSame, else: "the hit for story \(story.id) lacks its author, time, title or url")
  }
}
