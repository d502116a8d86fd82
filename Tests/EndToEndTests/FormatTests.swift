import Support
import Testing

/// Files that earlier releases wrote. Fixtures/formats/README.md says how they were made.
struct FormatTests {
  @Test(arguments: try files(in: fixture("formats")).filter { $0 != "README.md" })
  func aReleasedFormatOpensWhole(version: String) throws {
    let sandbox = try Sandbox()
    let folder = fixture("formats/" + version)
    try #require(
      try sandbox.shell(
        "for name in archive.db archive.db.state; do gzip -dc \"$1/$name.gz\" > $name; done", folder
      ).code == 0)
    #expect(try sandbox.succeed("export").output == contents(of: folder + "/items.jsonl"))
    #expect(
      try sandbox.ids("search", "async rust") == [3, 20, 8]
        && sandbox.ids("search", "async rust", "--no-mute") == [1, 3, 20, 8])
    #expect(
      try sandbox.ids("bookmarks", "tag:databases backups") == [9] && sandbox.ids("search", "is:read") == [5])
    #expect(
      try sandbox.ids("search", "walrus", "--in", "articles") == [30]
        && sandbox.ids("feed", "top").contains(9))
    #expect(try sandbox.coverage("2024-05-01") == ["complete"])
    try sandbox.succeed("--db", "new.db", "state", "import", folder + "/state.jsonl")
    #expect(
      try sandbox.succeed("--db", "new.db", "state", "export").output
        == sandbox.succeed("state", "export").output)
    try sandbox.succeed(
      "import", try sandbox.scratch.write("more.jsonl", #"{"id":31,"type":"story","title":"Later"}"#))
    try sandbox.succeed("verify")
  }
}
