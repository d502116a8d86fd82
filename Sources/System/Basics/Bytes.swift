@usableFromInline package typealias ByteView = UnsafeBufferPointer<UInt8>

/// The largest reply or record that is read. Anything bigger is refused before it is held in memory.
package let recordSizeLimit = 64 << 20

extension UInt8 {
  @inlinable package static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool {
    UInt32(byte) == scalar.value
  }
  @inlinable package static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool {
    UInt32(byte) != scalar.value
  }
  @inlinable package static func ~= (scalar: Unicode.Scalar, byte: UInt8) -> Bool { byte == scalar }

  @inlinable package var isDigit: Bool { self &- 48 < 10 }
  @inlinable package var isLetter: Bool { (self | 32) &- 97 < 26 }
  @inlinable package var isAlphanumeric: Bool { isLetter || isDigit }
  @inlinable package var isSpace: Bool { self == 32 || self &- 9 < 5 }
  @inlinable package var lowercased: UInt8 { self &- 65 < 26 ? self | 32 : self }

  @inlinable package var hexValue: UInt32? {
    if isDigit { return UInt32(self - 48) }
    return (self | 32) &- 97 < 6 ? UInt32((self | 32) - 87) : nil
  }
}

extension [UInt8] {
  @inlinable package mutating func append(ascii scalar: Unicode.Scalar) {
    append(UInt8(truncatingIfNeeded: scalar.value))
  }

  @inlinable package mutating func append(text: String) {
    append(contentsOf: text.utf8)
  }

  package mutating func append(scalar: Unicode.Scalar) {
    UTF8.encode(scalar) { append($0) }
  }
}

extension String {
  /// Decodes UTF-8, replacing what is invalid.
  @inlinable package init(bytes: some Collection<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
  }

  @inlinable package func withBytes<Result>(_ body: (ByteView) throws -> Result) rethrows -> Result {
    var copy = self
    return try copy.withUTF8(body)
  }
}

extension Collection<UInt8> {
  /// 64-bit FNV-1a, which unlike Swift's own hash is the same in every run. Search terms depend on it.
  @inlinable package var stableHash: UInt64 {
    reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
  }

  /// Line feed, or carriage return for a file from an old Mac program. The first line decides, because such
  /// files can have line feeds inside quoted fields.
  package var lineTerminator: UInt8 {
    let breaks = drop { $0 != 10 && $0 != 13 }
    return breaks.first == 13 && breaks.first { $0 != 13 } != 10 ? 13 : 10
  }
}
