import Archive
import HackerNews
import Platform
import SearchText
import Support
import TerminalText
import Testing

struct PresentationTests {
  var theme = Theme(calendar: LocalCalendar(now: mayDay + hour))

  func prose(_ html: String, width: Int = 40) -> [String] {
    ProseLayout(theme: theme, width: width).lines(html: html).map(\.text)
  }

  @Test func entitiesAreDecodedOnceAndAfterTags() {
    #expect(prose("&lt;i&gt; &amp;lt; &#34;a&#x27;s&#34; a < b & c") == ["<i> &lt; \"a's\" a < b & c"])
  }

  @Test func quotesItalicsAndCodeKeepTheirShape() {
    let html = "&gt; &gt; old<p>&gt;= 3 is <i>fine</i><p><pre><code>  a  &lt;b\n\tc\n</code></pre>\nafter"
    #expect(prose(html) == ["▌ ▌ old", "", ">= 3 is *fine*", "", "  a  <b", "    c", "", "after"])
  }

  @Test func linksShowTheirWholeTargetUnbroken() {
    let html =
      #"See <a href="https:&#x2F;&#x2F;a.example&#x2F;long&#x2F;path?x=1&amp;y=2">https:&#x2F;&#x2F;a.exa...</a> now"#
    #expect(prose(html, width: 12) == ["See", "https://a.example/long/path?x=1&y=2", "now"])
  }

  @Test func controlCharactersNeverSurvive() {
    #expect(prose("a\u{1B}[2J&#27;&#x9b;\u{202E}b") == ["a\u{FFFD}[2J\u{FFFD}\u{FFFD}b"])
  }

  @Test func wrappingGoesByDisplayWidthAndLosesNothing() {
    var random = Seeded(4)
    for _ in 1...200 {
      let text = (1...30).map { _ in random.pick(["東京", "e\u{301}", "🦀", "word", " ", " ", "x"]) }.joined()
      let width = random.number(2...20)
      let lines = Line(text).wrapped(to: width)
      #expect(lines.allSatisfy { $0.width <= width })
      #expect(lines.map(\.text).joined().filter { $0 != " " } == text.filter { $0 != " " })
    }
    #expect("東京e\u{301}".displayWidth == 5)
  }

  @Test mutating func matchesAreHighlightedInTheOriginalSpelling() throws {
    theme.highlighter = Highlighter(try Query(parsing: "cafe \"c++ mod\"*", calendar: theme.calendar))
    let line = theme.highlighted(Line("Le Café of C++ Modules"))
    #expect(line.spans.filter { $0.style == .match }.map(\.text) == ["Café", "C++ Modules"])
  }

  @Test func aSnippetIsCutAroundTheMatch() throws {
    let filler = String(repeating: "naïve words ", count: 40)
    let highlighter = Highlighter(try Query(parsing: "walrus", calendar: theme.calendar))
    let snippet = highlighter.snippet(of: .comment(2, on: 1, "\(filler)<p><i>walrus</i> \(filler)"))
    #expect(snippet.hasPrefix("…"))
    #expect(snippet.hasSuffix("…"))
    #expect(snippet.contains("words walrus naïve"))
    #expect(snippet.count < 170)
  }

  @Test func marksNeedNoColour() {
    let entry = Entry(.story(7, "Title", score: 12), isRead: true, isBookmarked: true)
    #expect(
      ListLayout(theme: theme, highestId: 100).rows(entry).map(theme.render) == ["★✓   12         7  Title"])
  }

  @Test func depthBeyondTheGuidesIsANumber() {
    let row = Discussion.Row(Entry(.comment(9, on: 8, "Deep")), depth: 5000)
    let lines = ThreadLayout(Discussion(rows: [row]), theme: theme).lines(row)
    #expect(lines[0].text.contains("depth 5000"))
    #expect(lines.allSatisfy { $0.width <= 80 })
  }
}
