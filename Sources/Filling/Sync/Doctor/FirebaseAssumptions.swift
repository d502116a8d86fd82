import Basics
import HackerNews
import Upstream

extension Assumptions {
  /// The newest ids are `null` for a moment, and a few stay so.
  private static let stepsBack = [0, 20, 200]
  /// No item has an id so far above the highest.
  static let unusedIdGap = 1_000_000

  func testFirebase() {
    let name = firebase.service.name
    let highest = test(name, "maxitem is the highest id") { try firebase.highestId().sendOnce() }
    newest = test(name, "the ids up to it are items, with a type and a time") {
      try newestItem(upTo: given(highest))
    }
    test(name, "an id that is not in use gives null") {
      let id = try given(highest) + Self.unusedIdGap
      try expect(try firebase.item(id).sendOnce() == nil, else: "item \(id) exists, far above maxitem")
    }
    let top = test(name, "the top feed lists ids") {
      _ = try given(highest)
      let ids = try firebase.feed(.top).sendOnce()
      try expect(!ids.isEmpty, else: "it has none")
      return ids
    }
    story = test(name, "a story has an author, a time, a title and points") {
      try topStory(among: given(top))
    }
    let reply = test(name, "a story's kids are comments that name it as their parent") {
      let (story, id) = (try given(story), try given(story?.kids?.first))
      let reply = try given(try firebase.item(id).sendOnce())
      try expect(reply.isComment && reply.parent == story.id, else: "item \(id) is no comment on \(story.id)")
      try expect(!reply.isLive || reply.text != nil, else: "comment \(id) has no text")
      return reply
    }
    test(name, "ids follow time") {
      let items = try [given(story), reply, given(newest)].compactMap(\.self).sorted { $0.id < $1.id }
      for (earlier, later) in zip(items, items.dropFirst()) {
        let isInOrder = earlier.time ?? 0 <= (later.time ?? .max - Schedule.hour) + Schedule.hour
        try expect(isInOrder, else: "item \(later.id) is dated before item \(earlier.id)")
      }
    }
    test(name, "a member has a profile") {
      let profile = try firebase.profile(given(story?.by)).sendOnce()
      try expect(profile?.karma != nil && profile?.created != nil, else: "a top story's author has none")
    }
  }

  private func newestItem(upTo highest: Int) throws -> Item {
    for step in Self.stepsBack where step < highest {
      guard let item = try firebase.item(highest - step).sendOnce() else { continue }
      try expect(item.type.map(Item.types.contains) == true, else: "item \(item.id) has no type that we know")
      try expect(item.time != nil, else: "item \(item.id) has no time")
      return item
    }
    throw Failure("the items at and below maxitem, \(highest), are null")
  }

  /// A job has no comments, so another is tried.
  private func topStory(among ids: [Int]) throws -> Item {
    var found: Item?
    for id in ids.prefix(3) where found?.kids == nil { found = try firebase.item(id).sendOnce() ?? found }
    guard let story = found else { throw Failure("the first items of the top feed are null") }
    let fields = [
      ("by", story.by != nil), ("time", story.time != nil), ("title", story.title != nil),
      ("score", story.score != nil),
    ]
    let missing = fields.filter { !$0.1 }.map(\.0)
    try expect(story.isPost, else: "item \(story.id) of the top feed is no story")
    try expect(missing.isEmpty, else: "story \(story.id) lacks \(missing.joined(separator: ", "))")
    try expect(
      story.commentCount == 0 || story.kids != nil, else: "story \(story.id) has comments, but no kids")
    return story
  }
}
