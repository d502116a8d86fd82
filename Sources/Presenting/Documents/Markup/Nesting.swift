import HackerNews

extension HTML {
  /// Browsers stop nesting elements at a few hundred. Deeper replies follow each other.
  private static let deepestNesting = 100

  /// Puts each comment inside its parent. Takes rows depth first, from depth 1.
  package static func nested(
    _ comments: [Discussion.Row], closedBy closing: HTML, opening: (Discussion.Row) -> HTML
  ) -> HTML {
    var html: HTML = ""
    var openCount = 0
    func close(downTo count: Int) {
      while openCount > count {
        html += closing
        openCount -= 1
      }
    }
    for row in comments {
      close(downTo: min(row.depth, deepestNesting) - 1)
      html += opening(row)
      openCount += 1
    }
    close(downTo: 0)
    return html
  }
}
