/// An item with what the user has made of it.
package struct Entry: Equatable, Sendable {
  package var item: Item
  package var isRead: Bool
  package var isBookmarked: Bool

  package init(_ item: Item, isRead: Bool = false, isBookmarked: Bool = false) {
    self.item = item
    self.isRead = isRead
    self.isBookmarked = isBookmarked
  }
}
