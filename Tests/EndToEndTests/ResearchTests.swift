import Basics
import HackerNews
import JSON
import Support
import Testing

struct ResearchTests {
  let sandbox: Sandbox

  init() throws {
    let page = "https://tide.example/mill"
    sandbox = try Sandbox(items: [
      Item.story(1, "Tide mills of the north", score: 300, time: mayDay - 40 * day).with { $0.url = page },
      Item.story(2, "Walrus news", score: 5, time: mayDay - 40 * day),
      Item.story(3, "A mill that the tide turns", score: 20).with { $0.url = page + "/?utm_source=x" },
      Item.story(4, "Tide mills of the south", score: 90),
      .comment(5, on: 4, "See <a href=\"https://news.ycombinator.com/item?id=1\">the thread</a>"),
      .comment(6, on: 4, "Or <a href=\"http://www.tide.example/mill\">the page</a>"),
      .comment(7, on: 1, "In its own thread: <a href=\"https://news.ycombinator.com/item?id=1\">here</a>"),
    ])
  }

  @Test func aTrendHasARowForEachQueryAndPeriod() throws {
    try sandbox.succeed("mute", "add", "walrus")
    let lines = try sandbox.succeed("trend", "tide", "walrus", "--by", "month", "--format", "csv").output
    #expect(
      lines.replacing("\"", with: "").lines.dropLast() == [
        "query,period,count,total,share,coverage,thin,first_day,last_day",
        "tide,2024-03,1,2,0.5,complete,false,2024-03-22,2024-03-31",
        "walrus,2024-03,1,2,0.5,complete,false,2024-03-22,2024-03-31",
        "tide,2024-04,0,0,0.0,none,true,2024-04-01,2024-04-30",
        "walrus,2024-04,0,0,0.0,none,true,2024-04-01,2024-04-30",
        "tide,2024-05,2,2,1.0,partial,true,2024-05-01,2024-05-01",
        "walrus,2024-05,0,2,0.0,partial,true,2024-05-01,2024-05-01",
      ])
    let rows = try sandbox.succeed("trend", "tide", "--by", "year", "--json").rows
    #expect(rows.map { [$0["count"]?.integer, $0["total"]?.integer] } == [[3, 4]])
  }

  @Test func theChartMarksThinPeriodsAndNamesThePeak() throws {
    sandbox.environment["LANG"] = "C"
    let chart = try sandbox.succeed("trend", "tide", "--by", "month").output
    #expect(chart.unicodeScalars.allSatisfy { $0.isASCII })
    #expect(chart.contains("2024-04 ?   0   not archived"))
    #expect(chart.contains("peaks in 2024-03 at 50.0%. Its top story: Tide mills of the north"))
    #expect(chart.contains("by month, 2024-03-22 to 2024-05-01"))
    #expect(chart.contains("2024-05 (?) is higher"))
    #expect(chart.contains(":::  ") && !chart.contains(">"))
    #expect(try sandbox.succeed("trend", "tide", "--by", "day").output.contains("peaks on 2024-03-22"))
  }

  @Test func aQueryStaysTextInThePicture() throws {
    let query = "\"</text><script>x</script> & ]]>\""
    try sandbox.succeed("trend", "tide", query, "--output", "chart.svg")
    let texts = try sandbox.script(
      """
      python3 -c 'import xml.etree.ElementTree as T
      for e in T.parse("chart.svg").iter(): print(e.tag.split("}")[1], e.text)'
      """)
    #expect(texts.lines.contains("text " + query))
    #expect(!texts.lines.contains { $0.hasPrefix("script") })
  }

  @Test(arguments: [
    (["trend"] + (1...21).map { "word\($0)" }, "up to 20 queries"),
    (["trend", "a", "--by", "day", "--since", "1970", "--until", "2030"], "more than 20,000 periods"),
    (["trend", "a", "--by", "decade"], "decade"), (["trend", "a", "--since", "soon"], "soon"),
    (["trend", "a", "--since", "2024", "--until", "2023"], "after its end"),
    (["trend", "points:x"], "points:x"),
    (["trend", "a", "OR", "b"], "needs quotes"), (["trend", "thread:a", "b"], "--in"),
    (["trend", "is:dead"], "live"),
    (["trend", "a", "--min-points", "5"], "points:5.."),
    (["watch", "add", "a", "b", "--min-points", "5"], "points:5.."),
    (["top", "sites", "--in", "comments", "--sort", "points"], "no points"),
    (["top", "words"], "words"), (["watch", "check", "none"], "unknown watch 'none'"),
    (["watch", "remove", "none"], "unknown watch 'none'"),
    (["watch", "add", "a/b", "x"], "cannot name a watch"),
  ])
  func wrongUsageSaysWhy(words: [String], cause: String) throws {
    let outcome = try sandbox.run(words)
    #expect(outcome.code == 2)
    #expect(outcome.errors.contains(cause))
  }

  @Test func allSpellingsOfALinkCountTogether() throws {
    let first = try #require(try sandbox.succeed("top", "links", "--in", "all", "--json").rows.first)
    #expect(first["name"]?.string == "https://tide.example/mill")
    #expect([first["count"]?.integer, first["points"]?.integer] == [3, 320])
    let table = try sandbox.succeed("top", "sites", "--format", "csv").output
    #expect(table == "name,count,points\r\n\"tide.example\",2,320\r\n")
  }

  @Test func aStoryKnowsItsOtherDiscussions() throws {
    let rows = try sandbox.succeed("related", "1", "--json").rows
    #expect(
      rows.map { "\($0["id"]?.integer ?? 0) \($0["relation"]?.string ?? "")" } == [
        "3 same_link", "6 mention", "5 mention", "4 similar",
      ])
    let thread = try sandbox.succeed("show", "1").output
    #expect(thread.contains("1 other submission (20 points, 2024-05-01)"))
    #expect(thread.contains("2 comments link to it"))
    #expect(try !sandbox.succeed("show", "2").output.contains("related"))
  }
}
