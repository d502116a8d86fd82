/// Where the reader left a thread.
package struct ThreadPlace: Equatable, Sendable {
  package var selected: Int
  /// The item at the top of the screen, and how many of its lines are scrolled off.
  package var top: Int
  package var topLine: Int
  package var folded: [Int]

  package init(selected: Int, top: Int, topLine: Int, folded: [Int]) {
    self.selected = selected
    self.top = top
    self.topLine = topLine
    self.folded = folded
  }
}
