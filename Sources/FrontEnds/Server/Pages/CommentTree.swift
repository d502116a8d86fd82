import Basics
import Documents
import HackerNews

/// Nests a thread's comments, each in an element that folds without a script.
struct CommentTree {
  private static let railColourCount = 6
  /// Below this, the rails are too many to count, so a comment says its level.
  private static let deepestUnlabelled = 5
  /// Indenting stops here: on a phone, and on any screen.
  private static let deepestIndent = (narrow: 10, wide: 16)

  var focus = 0
  var foldedIds: Set<Int> = []
  var newIds: Set<Int> = []

  private let visit: Visit
  private let rows: RowWriter
  private let submitter: String?
  private let marksUnread: Bool

  init(visit: Visit, discussion: Discussion) {
    self.visit = visit
    var rows = RowWriter(visit)
    rows.threadDay = discussion.rows.first?.entry.item.time.map(visit.calendar.day)
    self.rows = rows
    submitter = discussion.story?.by
    marksUnread = discussion.isBegun
  }

  /// Takes rows depth first, from depth 1.
  func html(of comments: [Discussion.Row]) -> HTML {
    .nested(comments, closedBy: "</details></article>", opening: opening)
  }

  private func opening(of row: Discussion.Row) -> HTML {
    let item = row.entry.item
    let isRead = row.entry.isRead || row.isPlaceholder
    let classes: HTML = """
      comment rail-\(row.depth % Self.railColourCount)\(if: isRead, " read")\(if: item.id == focus, " focus")\
      \(if: row.depth > Self.deepestIndent.narrow, " deep")\(if: row.depth > Self.deepestIndent.wide, " deeper")
      """
    let hidden: HTML =
      #"<span class="hidden">\#(row.replies == 0 ? "folded" : row.replies.counting("reply", "replies") + " folded")</span>"#
    let level: HTML = #"<span class="level"><span class="wide-only">level </span>\#(row.depth)</span>"#
    return """
      <article class="\(classes)" id="\(item.id)"><header class="facts" data-start="\(row.firstWords)">\(heading(of: row))\
      \(if: row.depth > Self.deepestUnlabelled, level)\(hidden)\
      \(if: !row.isPlaceholder, visit.bookmarkButton(for: row.entry))</header>\
      <details\(if: !foldedIds.contains(item.id), " open")><summary aria-label="Comment and replies"></summary>\
      <div class="text">\(rows.prose.html(ofMarkup: item.text))</div>
      """
  }

  private func heading(of row: Discussion.Row) -> HTML {
    let item = row.entry.item
    guard !row.isPlaceholder else { return #"<span class="label">\#(row.absence)</span>"# }
    let isSubmitter = item.by != nil && item.by == submitter
    let parent: HTML = ##"<a class="wide-only" href="#\##(item.parent ?? 0)">parent</a>"##
    let unread: HTML = #"<span class="unread" role="img" aria-label="unread" title="unread"></span>"#
    let mark: HTML =
      newIds.contains(item.id)
      ? #"<span class="label new">new</span>"# : "\(if: marksUnread && !row.entry.isRead, unread)"
    return """
      \(rows.byline(item))\(if: isSubmitter, #"<span class="label submitter">submitter</span>"#)\
      <a href="/item?id=\(item.id)">\(rows.moment(of: item) ?? "link")</a>\
      \(if: row.depth > Self.deepestUnlabelled, parent)\(rows.labels(item))\(mark)
      """
  }
}
