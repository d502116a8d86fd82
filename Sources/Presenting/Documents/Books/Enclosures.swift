import Basics
import HackerNews
import Services

/// The threads and articles that follow a document's list. Only one is in memory at a time.
package final class Enclosures {
  package static let formats: [Format] = [.html, .markdown, .epub]

  package var onChapter: (Chapter) -> Void = { _ in }
  /// The stories of which the archive lacks comments.
  package private(set) var idsLackingComments: [Int] = []
  package private(set) var idsLackingArticles: [Int] = []

  private let request: ChapterRequest
  private let services: Services
  private var storyIds: [Int] = []
  /// By story, the ids that the list has.
  private var listedIds: [Int: Set<Int>] = [:]

  package init(_ request: ChapterRequest, services: Services) {
    self.request = request
    self.services = services
  }

  /// Nil if the archive has everything.
  package var lacks: String? {
    let parts = [
      idsLackingComments.isEmpty
        ? nil : "comments of " + idsLackingComments.count.counting("story", "stories"),
      idsLackingArticles.isEmpty ? nil : idsLackingArticles.count.counting("article"),
    ]
    return parts.compactMap(\.self).joined(separator: " and ").nonEmpty.map { "The archive lacks \($0)." }
  }

  /// Notes a row's story, and returns the row with links to its chapter.
  func enclose(_ listed: DocumentRow) throws -> DocumentRow {
    var row = listed
    guard row.isArchived else {
      idsLackingComments.append(row.item.id)
      row.lacks = ["not archived"]
      return row
    }
    let item = row.item
    let story = try services.story(of: item)
    let holding = try services.holdings(of: [story])[story.id] ?? Holding()
    let lacksArticle = story.hasArticleLink && !holding.hasArticle
    if listedIds[story.id] == nil {
      storyIds.append(story.id)
      if holding.thread != .whole { idsLackingComments.append(story.id) }
      if lacksArticle { idsLackingArticles.append(story.id) }
    }
    listedIds[story.id, default: []].insert(item.id)
    guard !item.isComment else {
      let target: InnerLink.Target = item.isLive ? .comment(item.id, in: story.id) : .story(story.id)
      row.inside = (target, [InnerLink("in its thread", target)])
      return row
    }
    let article = holding.hasArticle ? [InnerLink("saved article", .article(story.id))] : []
    row.inside = (.story(story.id), [InnerLink(item.discussionLabel, .comments(story.id))] + article)
    let thread: [Holding.Thread: String] = [
      .missing: "thread not archived", .partial: "thread partly archived",
    ]
    row.lacks = [thread[holding.thread], lacksArticle ? "article not saved" : nil].compactMap(\.self)
    return row
  }

  func forEachChapter(_ visit: (EnclosedChapter) throws -> Void) throws {
    for (position, id) in storyIds.enumerated() {
      services.options.onProgress(
        WorkProgress("Writing", done: position, of: storyIds.count, unit: "threads"))
      let listed = listedIds[id] ?? []
      let chapter = try services.chapter(on: id, as: request, keeping: listed)
      try visit(EnclosedChapter(id: id, chapter, listedIds: listed, nextId: storyIds[safe: position + 1]))
      onChapter(chapter)
    }
  }
}

extension Parameter<Bool> {
  package static let withComments = flag("with_comments", "Add each thread and saved article")
}
