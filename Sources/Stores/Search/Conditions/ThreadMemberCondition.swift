import Archive
import SearchText

/// A story, and all that is in its thread.
struct ThreadMemberCondition: ConditionKind {
  let story: Int

  func members(in index: SearchIndex, cache: SearchCache) throws -> IdSet? {
    try cache.sets.value(for: Query.Term(.story(story))) {
      IdSet(try [story] + cache.connection.memberIds(ofThread: story))
    }
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest { { $0.item.root == story } }
}
