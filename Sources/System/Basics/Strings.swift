extension StringProtocol {
  @inlinable package var trimmed: String {
    guard let last = lastIndex(where: { !$0.isWhitespace }) else { return "" }
    return String(self[...last].drop(while: \.isWhitespace))
  }

  @inlinable package var nonEmpty: String? { isEmpty ? nil : String(self) }

  /// The value of a plain run of ASCII digits; no sign or space is allowed.
  @inlinable package var wholeNumber: Int? { utf8.allSatisfy(\.isDigit) ? Int(self) : nil }

  /// The parts around the first `separator`: `"a=b=c".cut(at: "=")` is `("a", "b=c")`.
  @inlinable package func cut(at separator: String) -> (before: String, after: String)? {
    String(self).withBytes { bytes in
      separator.withBytes { needle in
        guard let start = bytes.indices.first(where: { bytes[$0...].starts(with: needle) }) else {
          return nil
        }
        return (String(bytes: bytes[..<start]), String(bytes: bytes[(start + needle.count)...]))
      }
    }
  }

  @inlinable package func removingPrefix(_ prefix: String) -> String? {
    utf8.starts(with: prefix.utf8) ? String(bytes: utf8.dropFirst(prefix.utf8.count)) : nil
  }

  @inlinable package func removingSuffix(_ suffix: String) -> String? {
    utf8.reversed().starts(with: suffix.utf8.reversed())
      ? String(bytes: utf8.dropLast(suffix.utf8.count)) : nil
  }

  /// Lines split at LF or CRLF, empty ones included.
  @inlinable package var lines: [String] {
    utf8.split(separator: 10, omittingEmptySubsequences: false).map {
      String(bytes: $0.last == 13 ? $0.dropLast() : $0)
    }
  }

  /// The text with every byte outside RFC 3986's unreserved set, and outside `kept`, percent-encoded.
  @inlinable package func percentEncoded(keeping kept: String = "") -> String {
    var result: [UInt8] = []
    for byte in utf8 {
      if byte.isAlphanumeric || "-._~".utf8.contains(byte) || kept.utf8.contains(byte) {
        result.append(byte)
      } else {
        result.append(text: (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true))
      }
    }
    return String(bytes: result)
  }

  /// The text with its percent escapes undone. Those of `kept` stay, as all do if the result is not UTF-8.
  @inlinable package func percentDecoded(keeping kept: String = "") -> String {
    guard utf8.contains(where: { $0 == "%" }) else { return String(self) }
    let bytes = Array(utf8)
    var result: [UInt8] = []
    var position = 0
    while position < bytes.count {
      guard bytes[position] == "%", let high = bytes[safe: position + 1]?.hexValue,
        let low = bytes[safe: position + 2]?.hexValue
      else {
        result.append(bytes[position])
        position += 1
        continue
      }
      let byte = UInt8(high * 16 + low)
      result += kept.utf8.contains(byte) ? bytes[position..<(position + 3)].map(\.lowercased) : [byte]
      position += 3
    }
    return String(validating: result, as: UTF8.self) ?? String(self)
  }
}

extension String {
  package var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }

  /// As one word of a shell's.
  package var shellQuoted: String { "'" + map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'" }

  /// An error's words with a full stop, and a capital unless they start with a name such as min_points.
  package var asSentence: String {
    let startsWithWord = prefix { $0 != " " }.allSatisfy(\.isLetter)
    return (startsWithWord ? capitalizedFirst : self) + (last.map(".?".contains) == true ? "" : ".")
  }

  /// The text with control characters, other than line feeds and tabs, replaced, and without direction overrides.
  /// The two code points that XML cannot hold are replaced too.
  package var withoutControls: String {
    let isPlainASCII = withBytes { $0.allSatisfy { (0x20..<0x7F).contains($0) } }
    guard !isPlainASCII, unicodeScalars.contains(where: { $0.isUnprintable || $0.isDirectionOverride }) else {
      return self
    }
    var result = UnicodeScalarView()
    for scalar in unicodeScalars where scalar != "\r" && !scalar.isDirectionOverride {
      result.append(scalar.isUnprintable ? "\u{FFFD}" : scalar)
    }
    return String(result)
  }
}

extension Unicode.Scalar {
  fileprivate var isUnprintable: Bool {
    let isControl = value < 0x20 || (0x7F..<0xA0).contains(value)
    return (isControl && self != "\n" && self != "\t") || value == 0xFFFE || value == 0xFFFF
  }

  /// Whether it makes the text after it run in another direction, so that it can read as something else.
  package var isDirectionOverride: Bool {
    (0x202A...0x202E).contains(value) || (0x2066...0x2069).contains(value)
  }
}

extension Double {
  /// `0.5` with 2 decimals as "0.50". It must not be negative.
  package func fixed(_ decimals: Int) -> String {
    let scale = (0..<decimals).reduce(1) { scale, _ in scale * 10 }
    let (whole, fraction) = Int((self * Double(scale)).rounded()).quotientAndRemainder(dividingBy: scale)
    return String(whole) + (decimals == 0 ? "" : "." + fraction.padded(to: decimals))
  }
}

extension Int {
  /// `1234567` as "1,234,567".
  package var grouped: String {
    var digits = Array(String(magnitude))
    for position in stride(from: digits.count - 3, to: 0, by: -3) { digits.insert(",", at: position) }
    return (self < 0 ? "-" : "") + String(digits)
  }

  package func padded(to width: Int) -> String {
    let digits = String(self)
    return String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
  }

  /// "1 story" or "2 stories".
  package func counting(_ singular: String, _ plural: String? = nil) -> String {
    "\(grouped) \(self == 1 ? singular : plural ?? singular + "s")"
  }

  /// A number of bytes as "1.5 GB".
  package var asSize: String {
    for (unit, size) in [("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000)] where self >= size {
      let tenths = (self * 10 + size / 2) / size
      return tenths < 100 ? "\(tenths / 10).\(tenths % 10) \(unit)" : "\((tenths + 5) / 10) \(unit)"
    }
    return counting("byte")
  }

  /// A number of seconds in its one most telling unit, as "3 hours".
  package var asDuration: String {
    let units = [("year", 31_557_600), ("month", 2_629_800), ("day", 86400), ("hour", 3600), ("minute", 60)]
    for (unit, size) in units where self >= 2 * size { return (self / size).counting(unit) }
    return Swift.max(0, self).counting("second")
  }

  /// An age in seconds as "3 hours ago".
  package var asAge: String { self < 60 ? "just now" : "\(asDuration) ago" }
}
