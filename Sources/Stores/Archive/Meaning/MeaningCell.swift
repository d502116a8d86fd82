import Basics
import Embedding
import HackerNews
import Platform

/// A story's vector as it is stored: 48 bytes of signs, one of popularity, five of id and two of checksum.
package struct MeaningCell: Equatable {
  static let size = NearestCells.cellBytes
  private static let popularityPlace = NearestCells.signBytes
  private static let idPlaces = (popularityPlace + 1)..<(popularityPlace + 6)
  /// Makes the scan weigh points against distance about as the final score does.
  private static let popularityScale = 11.0

  package let bytes: [UInt8]

  package init(bytes: [UInt8]) { self.bytes = bytes }

  /// The checksum covers the title too, so a cell that is rebuilt from its own signs tells whether it is stale.
  package init(signs: [UInt8], of story: Item) {
    let popularity = UInt8(clamping: Int(Self.popularityScale * log(Double(1 + max(0, story.points)))))
    let id = Self.idPlaces.indices.map {
      UInt8(truncatingIfNeeded: story.id >> (8 * ($0 - Self.idPlaces.lowerBound)))
    }
    let checksum = (signs + (story.title ?? "").utf8).stableHash
    bytes =
      signs + [popularity] + id + [
        UInt8(truncatingIfNeeded: checksum >> 32), UInt8(truncatingIfNeeded: checksum >> 40),
      ]
  }

  package var signs: [UInt8] { Array(bytes.prefix(NearestCells.signBytes)) }

  package var id: Int { bytes.withUnsafeBytes { Self.id(at: 0, in: $0) } }

  static func cells(in block: UnsafeRawBufferPointer) -> [MeaningCell] {
    starts(in: block).map { MeaningCell(bytes: Array(block[$0..<$0 + size])) }
  }

  static func cell(of id: Int, in block: UnsafeRawBufferPointer) -> MeaningCell? {
    starts(in: block).first { self.id(at: $0, in: block) == id }.map {
      MeaningCell(bytes: Array(block[$0..<$0 + size]))
    }
  }

  private static func starts(in block: UnsafeRawBufferPointer) -> StrideThrough<Int> {
    stride(from: 0, through: block.count - size, by: size)
  }

  private static func id(at start: Int, in block: UnsafeRawBufferPointer) -> Int {
    idPlaces.reversed().reduce(0) { $0 << 8 | Int(block[start + $1]) }
  }
}
