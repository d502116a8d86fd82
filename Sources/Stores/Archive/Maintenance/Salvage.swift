import HackerNews
import SQLite
import Storage

/// Reads every item that an archive still holds, however damaged it is. It needs no state file.
package struct Salvage {
  private static let batchSize = 2000
  /// After this many unreadable ids in a row, the search for a readable one goes in growing strides.
  private static let patience = 100_000

  private let connection: Connection
  private let openingDamage: DatabaseError?

  package init(_ location: ArchiveLocation) throws {
    try location.requireArchive()
    do {
      connection = try FileFormat.archive.openAsItIs(location.path).connection
      openingDamage = nil
    } catch let error as DatabaseError where error.isDamage {
      let hasLog = SideFiles(of: location.path).logSize > 0
      connection = try Connection(
        path: location.path, mode: .readOnly, parameters: hasLog ? "" : "immutable=1")
      try connection.overlookDamage()
      openingDamage = error
    }
  }

  /// Visits the items in id order. In a damaged file it visits all that can be read, and then fails.
  package func forEachItem(_ visit: (Item) throws -> Void) throws {
    let rows = try connection.statement(
      "SELECT \(StoredItem.columns) FROM item WHERE id > ? ORDER BY id LIMIT \(Self.batchSize)")
    var damage = openingDamage
    var lastId = 0
    var failuresInARow = 0
    while lastId < Item.validIds.upperBound {
      // No read stays open while the items are visited, as that would keep a sync's log growing.
      var batch: [Item] = []
      do {
        try rows.reset().bind(lastId)
        while try rows.step() { batch.append(StoredItem(row: rows).item) }
        lastId = batch.last.map { max($0.id, lastId + 1) } ?? .max
        failuresInARow = 0
      } catch let error as DatabaseError where error.isDamage {
        damage = error
        failuresInARow = batch.isEmpty ? failuresInARow + 1 : 0
        let stride = failuresInARow < Self.patience ? 1 : lastId / 1000
        lastId = max(batch.last?.id ?? 0, lastId + stride)
      }
      for item in batch { try visit(item) }
    }
    if let damage { throw damage }
  }
}
