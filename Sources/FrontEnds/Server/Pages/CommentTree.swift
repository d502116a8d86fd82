import Basics
import Documents
import HackerNews

/// Nests a thread's comments, each in an element that folds without a script.
struct CommentTree {
  /// Browsers stop nesting elements at a few hundred. Deeper replies follow each other.
  private static let deepestNesting = 100

  private let visit: Visit
  private let rows: RowWriter
  private let submitter: String?
  private let focus: Int
  private let foldedDepth: Int?
  private let newIds: Set<Int>
  var newCount: Int { newIds.count }

  init(visit: Visit, discussion: Discussion, focus: Int, isOutline: Bool) {
    self.visit = visit
    var rows = RowWriter(visit)
    rows.showsClock = true
    self.rows = rows
    submitter = discussion.story?.by
    self.focus = focus
    foldedDepth = isOutline ? discussion.rows.first { $0.entry.item.id == focus }.map { $0.depth + 1 } : nil
    newIds = discussion.newIds
  }

  /// Takes rows depth first, from depth 1.
  func html(of comments: [Discussion.Row]) -> HTML {
    let depths = comments.map { min($0.depth, Self.deepestNesting) }
    var html: HTML = ""
    var openCount = 0
    func close(downTo count: Int) {
      while openCount > count {
        html += "</details></article>"
        openCount -= 1
      }
    }
    for (position, row) in comments.enumerated() {
      close(downTo: depths[position] - 1)
      html += opening(of: row)
      openCount += 1
    }
    close(downTo: 0)
    return html
  }

  private func opening(of row: Discussion.Row) -> HTML {
    let item = row.entry.item
    let isRead = row.entry.isRead || row.isPlaceholder
    let classes: HTML = """
      comment\(if: isRead, " read")\(if: item.id == focus, " focus")\(if: row.depth > 6, " deep")\(if: row.depth > 12, " deeper")
      """
    let hidden: HTML =
      #"<span class="hidden">\#(row.replies == 0 ? "folded" : row.replies.counting("reply", "replies") + " folded")</span>"#
    return """
      <article class="\(classes)" id="\(item.id)"><header class="facts" data-start="\(row.firstWords)">\(heading(of: row))\(hidden)\
      \(if: !row.isPlaceholder, visit.bookmarkButton(for: row.entry))</header>\
      <details\(if: row.depth != foldedDepth, " open")><summary aria-label="Comment and replies"></summary>\
      <div class="text">\(rows.prose.html(ofMarkup: item.text))</div>
      """
  }

  private func heading(of row: Discussion.Row) -> HTML {
    let item = row.entry.item
    guard !row.isPlaceholder else { return #"<span class="label">\#(row.absence)</span>"# }
    let isSubmitter = item.by != nil && item.by == submitter
    let parent: HTML = ##"<a href="#\##(item.parent ?? 0)">parent</a>"##
    return """
      \(rows.byline(item))\(if: isSubmitter, #"<span class="label submitter">submitter</span>"#)\
      <a href="/item?id=\(item.id)">\(rows.moment(of: item) ?? "link")</a>\(if: row.depth > 6, parent)\(rows.labels(item))\
      \(if: newIds.contains(item.id), #"<span class="label new">new</span>"#)
      """
  }
}
