import HackerNews
import SearchText

/// Which dead and deleted items a search may find.
struct Visibility: Equatable {
  static let everything = Visibility(showsDead: true, showsDeleted: true)

  let showsDead: Bool
  let showsDeleted: Bool

  func shows(_ item: Item) -> Bool { (showsDead || !item.dead) && (showsDeleted || !item.deleted) }

  var hiddenFacet: Facet? {
    switch (showsDead, showsDeleted) {
    case (true, true): nil
    case (true, false): .deleted
    case (false, true): .dead
    case (false, false): .hidden
    }
  }
}
