import Basics

/// A zoneinfo file (RFC 8536), version 2 or later.
///
/// libc reads these too, but only into the one zone that the whole process and its children share.
struct ZoneFile: Sendable {
  private static let headerLength = 44

  private let firstOffset: Int
  /// In order of time.
  private let changes: [(time: Int, offset: Int)]
  /// What holds after the last change.
  private let rule: ZoneRule?

  init?(_ bytes: [UInt8]) {
    // The data comes twice: with times of four bytes, and then of eight.
    guard let old = Layout(bytes, at: 0, timeLength: 4),
      let layout = Layout(bytes, at: old.end, timeLength: 8)
    else { return nil }
    let offsets = (0..<layout.typeCount).map { bytes.signedNumber(at: layout.types + 6 * $0, length: 4) }
    let changes = (0..<layout.changeCount).compactMap { index in
      offsets[safe: Int(bytes[layout.typeNumbers + index])].map {
        (time: bytes.signedNumber(at: layout.times + 8 * index, length: 8), offset: $0)
      }
    }
    guard let first = offsets.first, changes.count == layout.changeCount else { return nil }
    firstOffset = first
    self.changes = changes
    rule = ZoneRule(String(bytes: bytes[layout.end...]).trimmed)
  }

  func offset(at time: Int) -> Int {
    if let rule, time >= (changes.last?.time ?? .min) { return rule.offset(at: time) }
    return changes.last { $0.time <= time }?.offset ?? firstOffset
  }

  /// Where the tables after one header start.
  private struct Layout {
    let changeCount: Int
    let typeCount: Int
    let times: Int
    let typeNumbers: Int
    let types: Int
    let end: Int

    init?(_ bytes: [UInt8], at start: Int, timeLength: Int) {
      guard bytes.count >= start + headerLength, bytes[start...].starts(with: "TZif".utf8) else { return nil }
      // UT marks, standard marks, leap seconds, changes, types, and the bytes of the types' names.
      let counts = (0..<6).map { bytes.signedNumber(at: start + 20 + 4 * $0, length: 4) }
      changeCount = counts[3]
      typeCount = counts[4]
      times = start + headerLength
      typeNumbers = times + changeCount * timeLength
      types = typeNumbers + changeCount
      end = types + 6 * typeCount + counts[5] + counts[2] * (timeLength + 4) + counts[1] + counts[0]
      guard counts.allSatisfy({ $0 >= 0 }), end <= bytes.count else { return nil }
    }
  }
}

extension [UInt8] {
  fileprivate func signedNumber(at start: Int, length: Int) -> Int {
    self[(start + 1)..<(start + length)].reduce(Int(Int8(bitPattern: self[start]))) { $0 << 8 | Int($1) }
  }
}
