import Basics
import HackerNews

/// An item in a document's list.
package struct DocumentRow {
  package let item: Item
  /// A comment's story.
  package var story: Item?
  /// Said after its counts.
  package var remark: String?
  /// The live comments below a comment.
  package var replies: Int?
  /// Shown below it.
  package var quote: [Block] = []
  /// For CSV, the value of the document's own column.
  package var extra: String?
  /// Whether a heading has just named its story.
  package var isUnderStory = false
  package var isArchived = true
  /// In a document that has its thread: where its title leads, and the links after its counts.
  var inside: (target: InnerLink.Target, links: [InnerLink])?
  /// What the archive lacks of it.
  var lacks: [String] = []

  package init(_ item: Item, story: Item? = nil, extra: String? = nil) {
    self.item = item
    self.story = story
    self.extra = extra
  }

  /// With its first words and its size.
  package init(outlining row: Discussion.Row) {
    self.init(row.entry.item)
    replies = row.replies
    quote = [.plain(row.isPlaceholder ? "[\(row.absence)]" : row.firstWords)]
  }

  var title: String { item.name(in: isUnderStory ? nil : story) }

  /// What is said after its counts.
  var remarks: [String] {
    [remark, replies.flatMap { $0 > 0 ? $0.counting("reply", "replies") : nil }].compactMap(\.self)
      + lacks
  }
}

extension Discussion.Row {
  /// Who wrote a reply and when, or a poll option's votes.
  func byline(calendar: LocalCalendar, submitter: String? = nil) -> String {
    let item = entry.item
    if item.type == "pollopt" { return max(0, item.points).counting("vote") }
    let author = isPlaceholder ? "[\(absence)]" : item.by ?? "(unknown)"
    let isSubmitter = !isPlaceholder && item.by != nil && item.by == submitter
    return author + (isSubmitter ? " (submitter)" : "")
      + (item.time.map { ", " + calendar.dateAndTime($0) } ?? "")
  }
}

extension Item {
  /// "12 points", "by pg" and the date, as far as they are known.
  func facts(calendar: LocalCalendar) -> [String] {
    [score?.counting("point"), by.map { "by " + $0 }, time.map(calendar.dateAndTime)].compactMap(\.self)
  }

  /// What to call the link to its page on the site.
  var discussionLabel: String { descendants.map { max(0, $0).counting("comment") } ?? "discussion" }
}
