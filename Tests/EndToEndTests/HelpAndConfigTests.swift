import Basics
import Support
import Testing

struct HelpAndConfigTests {
  @Test func configChecksKeepsAndMendsSettings() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let path = try sandbox.scratch.write(".config/hnarchive/config", "# mine\nmin_points = many\n")
    #expect(try sandbox.run("day").errors.contains("line 2"))
    try sandbox.succeed("config", "set", "min_points", "600")
    try sandbox.succeed("config", "set", "username", "a #b")
    #expect(try contents(of: path).hasPrefix("# mine\nmin_points = 600\n"))
    #expect(try sandbox.ids("day", "2024") == [9])
    #expect(try sandbox.succeed("config", "get", "username").output == "a #b\n")
    #expect(
      try sandbox.succeed("config", "--json").rows.contains {
        $0["key"]?.string == "min_points" && $0["origin"]?.string == "file"
      })
    for words in [
      ["set", "tz", "Mars/Base"], ["set", "accent", "mauve"], ["get", "colour"], ["set", "tz"],
    ] {
      #expect(try sandbox.run(["config"] + words).code == 2)
    }
    try sandbox.succeed("config", "unset", "min_points")
    #expect(try sandbox.succeed("config", "get", "min_points").output == "0\n")
  }

  @Test(arguments: [
    ("bash", "source <(hnarchive completions bash)"),
    ("zsh -f", "hnarchive completions zsh > _hnarchive; fpath+=($PWD); autoload compinit; compinit -u"),
    ("fish -N", "hnarchive completions fish | source"),
  ])
  func eachShellCompletesCommandsWordsOptionsAndValues(shell: String, setUp: String) throws {
    let terminal = try Tmux(try Sandbox(), columns: 160)
    try terminal.enter(shell)
    try terminal.enter(setUp + "; expr 40 + 2")
    try terminal.expect("42\n")
    var line = "hnarchive --db x "
    try terminal.run("send-keys", "-l", line)
    for (typed, completed) in [
      ("book", "bookmarks "), ("exp", "export "), ("--with", "--with-comments "),
      ("--format mar", "--format markdown"),
    ] {
      try terminal.run("send-keys", "-l", "--", typed)
      try terminal.press("Tab")
      line += completed
      try terminal.expect(line.trimmed)
    }
    for (typed, completed) in [
      ("search a --cou", "search a --count"), ("bookmarks import tmux.c", "tmux.conf"),
      ("bookmarks add --no", "add --note"), ("config set acc", "set accent"),
    ] {
      try terminal.press("C-u")
      try terminal.run("send-keys", "-l", "--", "hnarchive " + typed)
      try terminal.press("Tab")
      try terminal.expect(completed)
    }
  }

  @Test func theManPageRendersWithoutWarnings() throws {
    let page = try Sandbox().shell(
      "hnarchive help --man > hnarchive.1; MANWIDTH=200 groff -man -Tascii -ww -P-cbou -rLL=200n hnarchive.1")
    #expect(page.errors == "")
    #expect(page.output.contains("--with-comments"))
    #expect(page.output.contains("hnarchive search '\"type system\"' by:pg"))
  }

  @Test func plainTextSaysDepthAndStateInWords() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    try sandbox.succeed("bookmarks", "add", "11")
    try sandbox.succeed("mark", "read", "9")
    let thread = try sandbox.succeed("show", "9", "--plain").output
    #expect(thread.contains("Comment by user_ivy, the submitter, depth 2, replying to user_oak, "))
    #expect(thread.contains("unread, bookmarked, id 11.\nQuote: "))
    let day = try sandbox.succeed("day", "2024-05-01", "--plain", "--top", "1").output
    #expect(
      day
        == "Wednesday, 1 May 2024.\nWe replaced our search cluster with one SQLite file. 642 points, 4 comments, from ivy.example, by user_ivy, read, id 9.\n"
    )
    #expect(thread.utf8.allSatisfy { $0 < 0x80 })
  }

  @Test func theReaderNeedsATerminal() throws {
    #expect(try Sandbox(importing: "site.jsonl").run("browse").code == 2)
  }
}
