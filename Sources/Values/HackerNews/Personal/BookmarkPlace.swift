extension Bookmark {
  /// Where a bookmark is in the list, which stays so when it or any other is removed.
  package struct Place: Sendable {
    package let created: Int
    package let id: Int

    package static let top = Place(created: .max, id: .max)

    package init(created: Int, id: Int) {
      self.created = created
      self.id = id
    }
  }

  package var place: Place { Place(created: created, id: id) }
}
