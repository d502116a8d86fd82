import Basics
import Platform
import Support
import Testing

struct TextDecoderTests {
  static let text = "café 東京 🐘\r\nnext\n"

  static func utf16(_ text: String, littleEndian: Bool) -> [UInt8] {
    text.utf16.flatMap { unit in
      let bytes = [UInt8(unit >> 8), UInt8(unit & 0xFF)]
      return littleEndian ? bytes.reversed() : bytes
    }
  }

  @Test(arguments: [
    Array(text.utf8), Array("\u{FEFF}café 東京 🐘\r\n\u{FEFF}next\n".utf8),
    utf16("\u{FEFF}" + text, littleEndian: true), utf16("\u{FEFF}" + text, littleEndian: false),
    utf16(text, littleEndian: true), utf16(text, littleEndian: false),
  ])
  func whereTheBlocksEndMakesNoDifference(bytes: [UInt8]) {
    #expect(TextDecoder.text(of: bytes) == Self.text)
    for size in 1...5 {
      let decoder = TextDecoder(start: bytes)
      let blocks = bytes.chunks(of: size).map(Array.init) + [[]]
      #expect(String(bytes: blocks.flatMap { decoder.decode($0, isLast: $0.isEmpty) }) == Self.text)
    }
  }

  @Test(arguments: [
    ([0x80, 0xE9, 0x92] as [UInt8], "€é’"), ([0x61, 0xEF, 0xBB, 0xBF], "a\u{FEFF}"), ([], ""),
    ([0xFF, 0xFE, 0x00, 0xD8, 0x61, 0x00], "\u{FFFD}a"), ([0xEF, 0xBB, 0xBF, 0xC3, 0xA9, 0xE9], "é\u{FFFD}"),
  ])
  func oddBytesCostOnlyThemselves(bytes: [UInt8], expected: String) {
    #expect(TextDecoder.text(of: bytes) == expected)
  }

  @Test func aLegacyByteAffectsOnlyItsLine() {
    #expect(TextDecoder.text(ofLines: [0x63, 0xE9, 0x0A] + Array("José".utf8)) == "cé\nJosé")
  }

  @Test func aFieldIsNeverTakenForUTF16() {
    #expect(TextDecoder.text(ofPart: [0xFF, 0xFE, 0x61, 0x62]) == "ÿþab")
    #expect(TextDecoder.text(ofPart: [0x61, 0, 0x62, 0]) == "a\0b\0")
  }
}

struct TimeZoneTests {
  /// Zones with half hours, southern summers, negative summer time, changes at odd hours, and none at all.
  @Test(arguments: [
    "Europe/Berlin", "Europe/Dublin", "America/New_York", "America/St_Johns", "America/Santiago",
    "America/Nuuk",
    "Australia/Lord_Howe", "Pacific/Chatham", "Asia/Jerusalem", "Asia/Kathmandu", "Africa/Cairo",
    "Africa/Casablanca", "Antarctica/Troll", "Etc/GMT+12",
  ])
  func offsetsAreThoseOfLibc(name: String) throws {
    let zone = try Zone.named(name, environment: [:])
    // Every half hour of a listed year and of one that only the closing rule covers, and a thin spread of the rest.
    let times =
      [mayDay, 4_000_000_000].flatMap { stride(from: $0, to: $0 + 366 * day, by: 1800) }
      + stride(from: 0, to: 5_000_000_000, by: 9_999_991)
    let scratch = try Scratch()
    let input = try scratch.write("times", times.map { "\($0)\n" }.joined())
    let script = """
      TZ=$1 python3 -c 'import sys, time; [print(time.localtime(int(t)).tm_gmtoff) for t in sys.stdin]' <"$2" >"$2.out"
      """
    try #require(try Subprocess(script: script, arguments: [name, input]).finish())
    let expected = try contents(of: input + ".out").lines.compactMap { Int($0) }
    try #require(expected.count == times.count)
    #expect(zip(times, expected).first { zone.offset(at: $0) != $1 }?.0 == nil)
  }

  @Test func aFileThatIsCutShortIsNoZone() throws {
    let scratch = try Scratch()
    let whole = try bytes(of: "/usr/share/zoneinfo/Europe/Berlin")
    for length in [0, 20, 60, whole.count - 60] {
      try scratch.write("Cut", bytes: Array(whole.prefix(length)))
      #expect(throws: Failure.self) { try Zone.named("Cut", environment: ["TZDIR": scratch.folder]) }
    }
  }
}

struct TwoThreadTests {
  struct Refusal: Error, Equatable { let number: Int }

  @Test(arguments: [0, 1, 2, 500]) func resultsKeepTheirOrder(count: Int) throws {
    #expect(try Array(0..<count).map(onThreads: 2) { $0 * 2 } == Array(stride(from: 0, to: count * 2, by: 2)))
  }

  @Test func theEarliestErrorIsThrown() {
    #expect(throws: Refusal(number: 7)) {
      try Array(1...100).map(onThreads: 2) { if $0.isMultiple(of: 7) { throw Refusal(number: $0) } }
    }
  }
}
