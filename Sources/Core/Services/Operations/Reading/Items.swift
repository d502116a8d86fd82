import Archive
import HackerNews

package struct ArticleRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [Field(\.id, .id)]

  /// A comment stands for its story.
  package var id = 0

  package init() {}
}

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

  package func article(_ request: ArticleRequest) throws(ServiceError) -> (story: Item, article: Article) {
    let story = try story(of: try item(request.id))
    return (story, try article(of: story))
  }

  /// Visits every item in id order. In a damaged archive it visits all that can be read, and then fails.
  package func forEachItem(_ visit: (Item) throws -> Void) throws {
    try Salvage(location).forEachItem { try visit(options.revealsRemoved ? $0 : $0.redacted) }
  }
}
