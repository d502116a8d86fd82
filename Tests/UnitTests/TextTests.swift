import Basics
import HackerNews
import Platform
import SearchText
import Support
import TerminalText
import Testing

struct TextTests {
  /// The indexes that exist were made with these terms. If this fails, their rows can no longer be removed.
  @Test func everyCharacterFoldsAsItAlwaysHas() {
    let codes = [0x80..<0x20100, 0x30000..<0x34000, 0xE0000..<0xE0200].joined()
    let text = codes.compactMap(Unicode.Scalar.init).map { "a\($0)b " }.joined()
    #expect(FoldedText(text).bytes.stableHash == 14_182_619_516_302_063_566)
  }

  @Test(arguments: [
    ("Łódź Ærø İz", ["lodz", "aero", "iz"]), ("Tiếng ΟΔΌΣ", ["tieng", "οδοσ"]),
    ("a\u{1FAE9}b", ["a", "\u{1FAE9}", "b"]),
    ("\u{A7DC}\u{16EA0}", ["\u{19B}\u{16EBB}"]), ("a\u{378}b", ["a", "b"]),
  ])
  func foldingGoesByUnicode17(text: String, words: [String]) { #expect(FoldedText(text).words == words) }

  @Test(arguments: [
    ("M&uuml;ller &Uuml; &frac12;", "Müller Ü ½"), ("&CounterClockwiseContourIntegral;", "∳"),
    ("&fjlig;ord", "fjord"),
    ("&amp;uuml; &#38;lt; &#xFC;", "&uuml; &lt; ü"),
    ("R&D; &nope; a&uuml &; &#; &&lt;", "R&D; &nope; a&uuml &; &#; &<"),
  ])
  func everyNamedReferenceIsDecodedOnce(html: String, text: String) {
    #expect(Entities.decoded(html) == text)
  }

  @Test func aMarkCanSpanStyles() {
    let line = Line([Span("ab "), Span("cd", .italic), Span(" ef")]).adding(
      .bold, over: [0..<1, 2..<4, 6..<8])
    #expect(
      line.spans == [
        Span("a", .bold), Span("b"), Span(" ", .bold), Span("c", [.italic, .bold]), Span("d", .italic),
        Span(" "),
        Span("ef", .bold),
      ])
  }

  @Test func aLineOverTheLimitCostsOnlyItself() throws {
    let scratch = try Scratch()
    let long = String(repeating: "x", count: 200_000)
    let descriptor = open(try scratch.write("lines", "abcd\r\nabcde\n\n\(long)\nend"), O_RDONLY)
    defer { close(descriptor) }
    var reader = LineReader(descriptor, byteLimit: 4)
    let lines = try (1...6).map { _ in try reader.next() }
    #expect(
      lines == [
        .whole(Array("abcd".utf8)), .tooLong(start: Array("abcd".utf8)), .whole([]),
        .tooLong(start: Array("xxxx".utf8)), .whole(Array("end".utf8)), nil,
      ])
  }
}
