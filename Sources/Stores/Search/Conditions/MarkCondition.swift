import Archive
import SQLite
import SearchText

/// One of the user's own marks.
enum MarkCondition: ConditionKind {
  case read, bookmarked
  case tag(String)

  func members(in index: SearchIndex, cache: SearchCache) throws -> IdSet? { try ids(in: cache) }

  func itemTest(titlesOnly: Bool, cache: SearchCache) throws -> ItemTest {
    let marked = try ids(in: cache)
    return { marked?.contains($0.item.id) ?? false }
  }

  private func ids(in cache: SearchCache) throws -> IdSet? {
    func remembered(as condition: Query.Condition, _ load: (Connection) throws -> [Int]) throws -> IdSet? {
      try cache.sets.value(for: Query.Term(condition)) { IdSet(try load(cache.connection)) }
    }
    switch self {
    case .read: return try remembered(as: .read) { try $0.integers("SELECT id FROM read_mark WHERE active") }
    case .bookmarked:
      return try remembered(as: .bookmarked) { try $0.integers("SELECT id FROM bookmark WHERE active") }
    case .tag(let tag):
      let sql = "SELECT bookmark.id FROM bookmark, json_each(tags) WHERE active AND json_each.value = ?"
      return try remembered(as: .tag(tag)) { try $0.integers(sql, tag) }
    }
  }
}
