import Basics
import Embedding
import HackerNews
import SQLite

/// The stories' vectors, and the stories that wait for one.
package struct MeaningIndex {
  /// So many fit in a page.
  private static let cellsPerBlock = 72
  /// `wants`, in SQL, for the threshold ?1.
  static let wantedCondition = "\(ArchiveReader.isLivePost) AND coalesce(score, 0) >= ?1"

  let connection: Connection
  let model: String
  let minPoints: Int
  package let centre: Vector?
  /// How many stories the archive had when the centre was found.
  let basis: Int
  /// See `SignsCopy`.
  package let copyLabel: Int?
  let copiedBlocks: Int

  /// Nil while search by meaning is off.
  package init?(in connection: Connection) throws {
    guard try connection.integer("SELECT count(*) FROM pragma_table_info('meaning', 'main')") != 0,
      case let row = try connection.statement(
        "SELECT model, min_points, centre, basis, copy_label, copied_blocks FROM main.meaning"),
      try row.step()
    else { return nil }
    self.connection = connection
    model = row.text(0) ?? ""
    minPoints = row[1]
    centre = row.withBlob(2) { blob in
      guard blob.count == 4 * Vector.size else { return nil }
      let words = (0..<Vector.size).map { blob.loadUnaligned(fromByteOffset: 4 * $0, as: UInt32.self) }
      return Vector(words.map { Float(bitPattern: UInt32(littleEndian: $0)) })
    }
    basis = row[3]
    copyLabel = row.integer(4)
    copiedBlocks = row[5]
  }

  /// Vectors of another model say nothing about ours.
  var isOfOurModel: Bool { model == Model.name }

  /// Where the next cell goes. That is never a block that has been copied.
  var lastBlock: Int {
    get throws { max(copiedBlocks, try connection.integer("SELECT max(block) FROM meaning_block") ?? 0) }
  }

  func wants(_ item: Item) -> Bool { item.isPost && item.isLive && item.points >= minPoints }

  package func cell(of id: Int) throws -> MeaningCell? {
    let row = try connection.statement(
      "SELECT cells FROM meaning_place JOIN meaning_block USING (block) WHERE id = ?")
    return try row.bind(id).step() ? row.withBlob(0) { MeaningCell.cell(of: id, in: $0) } : nil
  }

  package func nearestCells(_ count: Int, to query: Vector, using copy: SignsCopy?) throws -> [MeaningCell] {
    var nearest = NearestCells(count, to: query)
    try copy?.show(to: &nearest, checkForStop: connection.checkForInterrupt)
    let blocks = try connection.statement("SELECT cells FROM meaning_block WHERE block >= ?").bind(
      copy == nil ? 0 : copiedBlocks)
    while try blocks.step() { blocks.withBlob(0) { nearest.look(at: $0) } }
    let cells = nearest.cells.map(MeaningCell.init)
    return copy == nil ? cells : try cells.compactMap { try cell(of: $0.id) }
  }

  /// Keeps up with an item that is new, has changed or is gone. A story whose points fall keeps its vector.
  func follow(_ old: Item?, to new: Item?) throws {
    guard let id = new?.id ?? old?.id, old?.isPost == true || new?.isPost == true,
      (old?.title, old?.score, old?.isPost, old?.isLive) != (new?.title, new?.score, new?.isPost, new?.isLive)
    else { return }
    var kept: MeaningCell?
    if let old {
      try stopWaiting(for: old)
      let cell = try cell(of: id)
      if let cell, let new, new.isPost, new.isLive, new.title == old.title {
        kept = MeaningCell(signs: cell.signs, of: new)
      }
      if kept != cell { try replaceCell(of: id, with: kept) }
    }
    if kept == nil, let new, wants(new) {
      try connection.run("INSERT OR IGNORE INTO meaning_waiting VALUES (?, ?)", new.points, id)
    }
  }

  /// Returns whether the story was waiting.
  @discardableResult func stopWaiting(for story: Item) throws -> Bool {
    try connection.run("DELETE FROM meaning_waiting WHERE points = ? AND id = ?", story.points, story.id)
    return connection.changes > 0
  }

  func append(_ cells: [MeaningCell]) throws {
    guard !cells.isEmpty else { return }
    let last = try lastBlock
    for (block, content) in zip(last..., (try self.cells(in: last) + cells).chunks(of: Self.cellsPerBlock)) {
      try write(Array(content), to: block)
      for cell in content { try connection.run("REPLACE INTO meaning_place VALUES (?, ?)", cell.id, block) }
    }
  }

  /// Drops the cells that fail the test, and works out afresh where the others are and which stories wait.
  func rebuild(keeping isKept: (MeaningCell) throws -> Bool) throws {
    try connection.execute(
      script: "DELETE FROM meaning_place; DELETE FROM meaning_waiting; UPDATE meaning SET copy_label = NULL")
    for block in try connection.integers("SELECT block FROM meaning_block") {
      let kept = try cells(in: block).filter(isKept).filter { cell in
        try connection.run("INSERT OR IGNORE INTO meaning_place VALUES (?, ?)", cell.id, block)
        return connection.changes > 0
      }
      try write(kept, to: block)
    }
    try fillWaiting()
  }

  func fillWaiting() throws {
    try connection.run("DELETE FROM meaning_waiting WHERE points < ?", minPoints)
    try connection.run(
      """
      INSERT OR IGNORE INTO meaning_waiting SELECT coalesce(score, 0), id FROM item
      WHERE \(Self.wantedCondition) AND id NOT IN (SELECT id FROM meaning_place) ORDER BY 1, 2
      """, minPoints)
  }

  func cells(in block: Int) throws -> [MeaningCell] {
    try connection.rows("SELECT cells FROM meaning_block WHERE block = ?", block) {
      $0.withBlob(0, MeaningCell.cells)
    }.first ?? []
  }

  private func replaceCell(of id: Int, with new: MeaningCell?) throws {
    guard let block = try connection.integer("SELECT block FROM meaning_place WHERE id = ?", id) else {
      return
    }
    try write(try cells(in: block).compactMap { $0.id == id ? new : $0 }, to: block)
    if new == nil { try connection.run("DELETE FROM meaning_place WHERE id = ?", id) }
  }

  private func write(_ cells: [MeaningCell], to block: Int) throws {
    guard !cells.isEmpty else {
      return try connection.run("DELETE FROM meaning_block WHERE block = ?", block)
    }
    try cells.flatMap(\.bytes).withUnsafeBytes {
      try connection.run(
        "INSERT INTO meaning_block VALUES (?1, ?2) ON CONFLICT DO UPDATE SET cells = ?2", block, $0)
    }
  }
}
