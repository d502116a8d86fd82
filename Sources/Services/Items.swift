import Archive
import Basics
import HackerNews

/// Single items, and the articles that they link to.
extension Services {
  package func item(_ id: Int) throws(ServiceError) -> Item {
    guard let item = try withoutMutes.read({ try $0.item(id) }) else { throw .itemNotArchived(id) }
    return item
  }

  package func unarchived(among ids: [Int]) throws(ServiceError) -> [Int] {
    try withoutMutes.read { reader in try ids.filter { try reader.item($0) == nil } }
  }

  /// The story that an item is in, or else the item itself.
  package func story(of item: Item) throws(ServiceError) -> Item {
    guard item.story != nil else { return item }
    return try withoutMutes.read { try $0.story(of: item) } ?? item
  }

  /// A story's title, or who wrote a comment on which story.
  package func name(of item: Item) throws(ServiceError) -> String { item.name(in: try story(of: item)) }

  /// What came of fetching a story's link, which may be a failure.
  package func article(of story: Item) throws(ServiceError) -> Article {
    if let article = try withoutMutes.read({ try $0.article(story.id) }) { return article }
    throw story.articleAddress == nil ? .storyHasNoArticle(story.id) : .articleNotSaved(story.id)
  }

  /// The stories whose articles are worth saving: those of the named items; else those of the bookmarks, then
  /// the last three days' unread stories above catch-up's bar, by points.
  package func storiesToSave(named ids: [Int]?) throws(ServiceError) -> [Item] {
    var wanted = try withoutMutes.read { reader in
      try (ids ?? reader.bookmarks().map(\.id)).compactMap { try reader.item($0)?.root }
    }
    if ids == nil {
      var request = DayRequest(.days(calendar.lastDays(DayRequest.newestDayCount)))
      request.minPoints = CatchupRequest().minPoints(under: settings)
      request.unreadOnly = true
      let stories = try days(request).whole().rows.flatMap(\.stories).map(\.item)
      wanted += stories.sorted { ($0.points, $0.id) > ($1.points, $1.id) }.map(\.id)
    }
    return try withoutMutes.read { try wanted.uniqued.compactMap($0.item) }.filter { !$0.deleted }
  }

  /// How many of the stories need no network to be read.
  package func countReadyOffline(among stories: [Item]) throws(ServiceError) -> Int {
    try withoutMutes.read { reader in
      try stories.count { try $0.articleAddress == nil || reader.article($0.id)?.status == .saved }
    }
  }

  /// What the archive, if there is one, makes of a dump's ids. It has a connection of its own.
  package func foreignIds() throws -> ForeignIds? { location.hasArchive ? try openReader().foreignIds : nil }

  /// Visits every item in id order. In a damaged archive it visits all that can be read, and then fails.
  package func forEachItem(_ visit: (Item) throws -> Void) throws {
    try Salvage(location).forEachItem { try visit(options.revealsRemoved ? $0 : $0.redacted) }
  }
}
