import Basics
import HackerNews
import Services

/// A link to another part of the same document.
struct InnerLink {
  enum Target: Hashable {
    case list
    case story(Int)
    case article(Int)
    case comments(Int)
    case comment(Int, in: Int)

    var anchor: String {
      switch self {
      case .list: "list"
      case .story(let id): "story-\(id)"
      case .article(let id): "article-\(id)"
      case .comments(let id): "comments-\(id)"
      case .comment(let id, _): String(id)
      }
    }
  }

  let label: String
  let target: Target

  init(_ label: String, _ target: Target) {
    self.label = label
    self.target = target
  }
}

/// A chapter in its place in a document, with what every format says about it.
struct EnclosedChapter {
  let id: Int
  let title: String
  /// Nil if only a comment is archived.
  let story: Item?
  let article: Article?
  let comments: [Discussion.Row]
  /// The ids that the list leads to.
  let listedIds: Set<Int>
  /// The ways on, at its end.
  let exits: [InnerLink]
  /// What the archive lacks, and what was left out.
  let remarks: [String]

  init(id: Int, _ chapter: Chapter, listedIds: Set<Int>, nextId: Int?) {
    self.id = id
    self.listedIds = listedIds
    title = chapter.top.name(in: nil)
    story = chapter.rows.first { $0.depth == 0 }?.entry.item
    article = chapter.article
    comments = chapter.rows.filter { $0.depth > 0 }
    exits = (nextId.map { [InnerLink("Next story", .story($0))] } ?? []) + [InnerLink("The list", .list)]
    let leftOut = chapter.leftOutCount + chapter.mutedCount
    remarks = [
      chapter.lacksArticle ? "The article is not saved." : nil,
      chapter.lacksComments ? "\(comments.isEmpty ? "The" : "Some") comments are not archived." : nil,
      leftOut > 0 ? "\(leftOut.counting("comment is", "comments are")) left out." : nil,
    ].compactMap(\.self)
  }

  /// At its start.
  var shortcuts: [InnerLink] {
    (article == nil ? [] : [InnerLink("Skip to the comments", .comments(id))]) + exits
  }

  var articleHeading: String { article?.title?.trimmed.nonEmpty.map { "Article: " + $0 } ?? "Article" }

  var commentsHeading: String { comments.isEmpty ? "No comments here" : "Comments" }

  /// Its headings come below the chapter's own.
  var articleBlocks: [Block] {
    (article?.blocksBelowTitle ?? []).map { block in
      guard case .heading(let runs, let level) = block else { return block }
      return .heading(runs, level: max(level, 2) + 2)
    }
  }
}
