import Basics
import Embedding
import Platform
import SQLite
import Storage

/// The older blocks of vectors, copied into a file beside the archive. SQLite maps only a file's first 2 GB,
/// and beyond those a scan takes four times as long.
///
/// It only proposes stories, whose cells are then read from the archive. So it may be out of date, or be missing.
package final class SignsCopy {
  /// So many blocks outside the copy add about 4 ms to a search.
  fileprivate static let tolerableBlocks = 2000
  fileprivate static let bytesAtATime = 2048 * MeaningCell.size

  package let label: Int
  private let file: MappedFile

  /// Nil unless the file is the one that the archive has on record. It ends with that label.
  package init?(of index: MeaningIndex) {
    guard let label = index.copyLabel, let file = try? MappedFile(path: Self.path(beside: index.connection)),
      file.withBytes({ $0.suffix(8).elementsEqual(Self.bytes(of: label)) })
    else { return nil }
    self.label = label
    self.file = file
  }

  func show(to nearest: inout NearestCells, checkForStop: () throws -> Void) rethrows {
    try file.withBytes { labelled in
      let bytes = labelled.dropLast(8)
      for start in stride(from: 0, to: bytes.count, by: Self.bytesAtATime) {
        nearest.look(
          at: UnsafeRawBufferPointer(rebasing: bytes[start...].prefix(Self.bytesAtATime)), isSplit: true)
        try checkForStop()
      }
    }
  }

  static func path(beside connection: Connection) -> String {
    SideFiles(of: connection.path).database + ".signs"
  }

  fileprivate static func bytes(of label: Int) -> [UInt8] {
    withUnsafeBytes(of: label.littleEndian, Array.init)
  }
}

extension ArchiveReader {
  package var isSignsCopyDue: Bool {
    get throws {
      guard let index = try MeaningIndex(in: connection) else { return false }
      let copied = SignsCopy(of: index) == nil ? 0 : index.copiedBlocks
      return try index.lastBlock - copied > SignsCopy.tolerableBlocks
    }
  }
}

extension ArchiveWriter {
  /// The last block is left out, as cells are still added to it.
  package func copySigns() throws {
    try transaction {
      guard let last = try MeaningIndex(in: connection)?.lastBlock else { return }
      let label = Int.random(in: 1...Int.max)
      try Files.write(SignsCopy.path(beside: connection)) { output in
        let blocks = try connection.statement("SELECT cells FROM meaning_block WHERE block < ?").bind(last)
        var cells: [UInt8] = []
        while try blocks.step() {
          blocks.withBlob(0) { cells += $0.dropLast($0.count % MeaningCell.size) }
          guard cells.count >= SignsCopy.bytesAtATime else { continue }
          try output.write(NearestCells.split(cells.prefix(SignsCopy.bytesAtATime)))
          cells.removeFirst(SignsCopy.bytesAtATime)
        }
        try output.write(NearestCells.split(cells[...]))
        try output.write(SignsCopy.bytes(of: label))
      }
      try connection.run("UPDATE meaning SET copy_label = ?, copied_blocks = ?", label, last)
    }
  }
}
