import SQLite

/// Reads items' facts, from their cells where there are any.
///
/// A walk in id order meets the same few blocks again and again, so the recent ones are kept.
package final class FactReader {
  /// Enough for the days by which a comment follows its story.
  private static let keptBlocks = 128

  private let connection: Connection
  private let state: IndexState
  private var numbers = [Int](repeating: -1, count: keptBlocks)
  private var blocks = [[UInt64]](repeating: [], count: keptBlocks)

  package init(_ connection: Connection, states: IndexStates) {
    self.connection = connection
    state = states.facts
  }

  /// Nil if the item is not stored.
  package func facts(of id: Int) throws -> ItemFacts? {
    if let cell = try cell(of: id) { return ItemFacts(cell: cell, id: id) }
    return try connection.stored(id).map { ItemFacts($0.item) }
  }

  /// A comment's story's facts, or else the item's own.
  package func storyFacts(of facts: ItemFacts) throws -> ItemFacts? {
    guard facts.isComment else { return facts }
    return try facts.story.flatMap(self.facts)
  }

  /// An id that has no cell is left out.
  package func cells(ofBlock number: Int) throws -> [UInt64] { blocks[try slot(loading: number)] }

  private func slot(loading number: Int) throws -> Int {
    let slot = number % Self.keptBlocks
    if numbers[slot] != number {
      numbers[slot] = -1
      try connection.readCells(ofBlock: number, into: &blocks[slot])
      numbers[slot] = number
    }
    return slot
  }

  private func cell(of id: Int) throws -> UInt64? {
    guard id > 0, state.version(ofId: id) == ItemFacts.version else { return nil }
    let (number, place) = id.quotientAndRemainder(dividingBy: ItemFacts.idsPerBlock)
    let slot = try slot(loading: number)
    return blocks[slot].withUnsafeBufferPointer { cells in
      // Each id that has no cell moves the later ones down by one.
      var low = max(0, place - (ItemFacts.idsPerBlock - cells.count))
      var high = min(cells.count, place + 1)
      while high - low > 1 {
        let middle = (low + high) / 2
        if ItemFacts.place(of: cells[middle]) <= place { low = middle } else { high = middle }
      }
      return low < high && ItemFacts.place(of: cells[low]) == place ? cells[low] : nil
    }
  }
}

/// Without a cell, the id is to have none.
typealias CellChange = (id: Int, cell: UInt64?)

extension Connection {
  /// Of two changes to one id, the later counts.
  func write(cells: [CellChange]) throws {
    var old: [UInt64] = []
    for (number, changes) in Dictionary(grouping: cells, by: { $0.id / ItemFacts.idsPerBlock })
      .sorted(by: { $0.key < $1.key })
    {
      try readCells(ofBlock: number, into: &old)
      var byPlace = [UInt64?](repeating: nil, count: 1 << 10)
      for cell in old { byPlace[ItemFacts.place(of: cell)] = cell }
      for (id, cell) in changes { byPlace[id % ItemFacts.idsPerBlock] = cell }
      let new = byPlace.compactMap(\.self)
      if new != old { try write(new, toBlock: number) }
    }
  }

  /// Visits each cell with its id.
  func forEachCell(_ visit: (_ id: Int, _ cell: UInt64) -> Void) throws {
    var cells: [UInt64] = []
    for number in try integers("SELECT block FROM item_facts") {
      try readCells(ofBlock: number, into: &cells)
      for cell in cells { visit(number * ItemFacts.idsPerBlock + ItemFacts.place(of: cell), cell) }
    }
  }

  fileprivate func readCells(ofBlock number: Int, into cells: inout [UInt64]) throws {
    let row = try statement("SELECT cells FROM item_facts WHERE block = ?").bind(number)
    guard try row.step() else { return cells.removeAll(keepingCapacity: true) }
    row.withBlob(0) { bytes in
      let count = min(bytes.count / 8, ItemFacts.idsPerBlock)
      if cells.count != count { cells = Array(repeating: 0, count: count) }
      cells.withUnsafeMutableBytes {
        $0.copyMemory(from: UnsafeRawBufferPointer(rebasing: bytes.prefix($0.count)))
      }
    }
    #if _endian(big)
      cells = cells.map(\.byteSwapped)
    #endif
  }

  private func write(_ cells: [UInt64], toBlock number: Int) throws {
    guard !cells.isEmpty else { return try run("DELETE FROM item_facts WHERE block = ?", number) }
    try cells.map(\.littleEndian).withUnsafeBytes {
      try run("REPLACE INTO item_facts VALUES (?, ?)", number, $0)
    }
  }
}
