import Basics
import HackerNews
import Support
import Testing

struct TerminalTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(importing: "site.jsonl") }

  @Test func searchOpenFoldBookmarkQuitAndReopen() throws {
    let terminal = try Tmux(sandbox)
    try terminal.enter("hnarchive")
    try terminal.expect("[Days]")
    try terminal.press("/", "s")
    try terminal.expect("subway")
    for (key, typed) in [("q", "sq"), ("l", "sql")] {
      try terminal.press(key)
      try terminal.expect("Search: \(typed)\n", without: "subway")
      try terminal.expect("one SQLite file")
    }
    try terminal.press("Enter", "n", "n", "h", "f")
    try terminal.expect("★ · [folded, +2 replies]", without: "machinery")
    try terminal.press("q", "Escape")
    try terminal.expect("[Days]")
    try terminal.press("q")
    try terminal.expect("ready$", without: "[Days]")
    #expect(try sandbox.ids("bookmarks") == [10])
    #expect(try sandbox.ids("search", "is:read") == [9])

    try terminal.enter("hnarchive search -i sqlite")
    try terminal.expect("one SQLite file")
    try terminal.press("Enter")
    try terminal.expect("┃user_oak")
    #expect(try terminal.screen.contains("[folded, +2 replies]"))
  }

  @Test(arguments: ["q", "C-c", "C-z", "TERM"]) func theTerminalIsLeftAsItWas(way: String) throws {
    let terminal = try Tmux(sandbox)
    let modes = ["display", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}"]
    let before = try terminal.run(modes[0], modes[1], modes[2])
    try terminal.enter("stty -g > before; sh -c 'echo $$ > pid; exec hnarchive'")
    try terminal.expect("[Days]")
    if way == "TERM" { try sandbox.shell("kill -TERM $(cat pid)") } else { try terminal.press(way) }
    try terminal.expect("stty -g", without: "[Days]")
    try terminal.enter("stty -g | cmp - before && echo same$((1 + 1))")
    try terminal.expect("same2")
    #expect(try terminal.run(modes[0], modes[1], modes[2]) == before)
    guard way == "C-z" else { return }
    try terminal.enter("fg")
    try terminal.expect("[Days]")
    try terminal.press("9")
    try terminal.expect("No bookmarks yet")
  }

  @Test func itFollowsAResizeAndTakesAPasteAsText() throws {
    let terminal = try Tmux(sandbox)
    try terminal.enter("hnarchive browse")
    try terminal.expect("東京の地下鉄を一筆書きで (Tokyo's subway in one stroke)")
    try terminal.run("resize-window", "-x", "40", "-y", "10")
    try terminal.expect("never synced", without: "Bookmarks")
    #expect(try terminal.screen.lines[9].contains("? keys"))
    try terminal.press("/")
    try terminal.run("set-buffer", "tide\nclock")
    try terminal.run("paste-buffer", "-p")
    try terminal.expect("Search: tide clock")
    try terminal.expect("A tide clock")
  }

  @Test func itIsPlainASCIIWithoutColourWhenAsked() throws {
    let terminal = try Tmux(sandbox)
    try terminal.enter("LANG=C NO_COLOR=1 hnarchive")
    try terminal.expect("???????????????????????? (Tokyo's")
    let styled = try terminal.run("capture-pane", "-p", "-e")
    #expect(styled.utf8.allSatisfy { $0 < 0x80 })
    #expect(!styled.contains("[36m"))
    #expect(styled.contains("\u{1B}[1m"))
  }

  @Test func itReadsAndBookmarksWhileASyncWrites() throws {
    let server = try StandIn(.site(count: 20000, spacing: 1))
    try server.set(["latency": RawJSON("0.05")])
    let busy = try Sandbox(server: server)
    let sync = try busy.start(["sync", "--concurrency", "8"])
    defer { sync.send(9) }
    // Until the sync has made the archive, `day` fails.
    try eventually("a first story") { try !busy.run("day", "--limit", "1", "--json").ids.isEmpty }
    let terminal = try Tmux(busy)
    try terminal.enter("hnarchive")
    try terminal.expect("Story number")
    try terminal.press("Enter", "f")
    try terminal.expect("Bookmarked")
    #expect(try busy.status("bookmarks") == 1)
    #expect(sync.process.isRunning)
  }

  @Test func showMarksWhatItPrintsOnlyOnATerminal() throws {
    try sandbox.succeed("show", "9")
    let terminal = try Tmux(sandbox)
    try terminal.enter(
      "export PAGER=cat; hnarchive show 22 --no-mark; hnarchive show 16; echo done$((1 + 1))")
    try terminal.expect("done2")
    #expect(try sandbox.ids("search", "is:read", "--in", "all") == [19, 17, 16])
  }

  @Test func theFzfRecipeWorks() throws {
    let recipe = try #require(
      try codeBlocks(in: "docs/search.md", language: "sh").first { $0.contains("fzf") })
    try sandbox.scratch.write("recipe.sh", recipe)
    let terminal = try Tmux(sandbox, columns: 160)
    try terminal.enter("source recipe.sh; PAGER=cat hnf")
    try terminal.expect("Async Rust in three diagrams")
    try terminal.run("send-keys", "-l", "'$(touch x) sqli")
    try terminal.press("C-u")
    try terminal.run("send-keys", "-l", "sqli")
    try terminal.expect("How do you back it up", without: "Async Rust in three diagrams")
    try terminal.press("Enter")
    try eventually("the thread to be shown") { try sandbox.ids("search", "is:read") == [9] }
    #expect(try !files(in: sandbox.scratch.folder).contains("x"))
  }
}
