import Basics
import HackerNews
import Import
import Support
import Testing

struct BookmarkFileTests {
  func read(_ bytes: [UInt8]) throws -> BookmarkFile {
    try BookmarkFile(reading: try ByteSource(name: "file", bytes: bytes), now: 77)
  }

  func read(_ text: String) throws -> BookmarkFile { try read(Array(text.utf8)) }

  @Test(arguments: [
    "id,title,url,score\n3,Tide mills,https://news.ycombinator.com/item?id=9,5\n4,Other,https://a.example/,2\n",
    """
    {"name": "me", "collections": [{"id": 1, "links": [
      {"id": 3, "url": "https://news.ycombinator.com/item?id=9"}, {"id": 4, "url": "https://a.example/"}]}]}
    """,
  ])
  func anAppsRowNumberIsNoItemId(text: String) throws {
    let file = try read(text)
    #expect(file.bookmarks.map(\.id) == [9])
    #expect(file.skipped.count == 1)
  }

  @Test func aBrowsersFileIsReadAsABrowserWould() throws {
    let file = try read(
      """
      <!DOCTYPE NETSCAPE-Bookmark-file-1>
      <DL><p>
      <!-- <DT><A HREF="https://news.ycombinator.com/item?id=1">Commented out</A> -->
      <DT><A TAGS="a<b,c>d" HREF='https://news.ycombinator.com/item?id=2'>Two</A>
      <DD>1 < 2 &amp; more
      lines
      <DT><H3>Folder</H3>
      <DD>The folder's note
      <DL><p><DT><A HREF=https://news.ycombinator.com/item?id=3>Three</A></DL><p>
      </DL>
      """)
    #expect(
      file.bookmarks == [
        Bookmark(id: 2, created: 77, tags: ["a<b", "c>d"], note: "1 < 2 & more\nlines"),
        Bookmark(id: 3, created: 77, tags: ["folder"]),
      ])
  }

  @Test(arguments: try files(in: fixture("bookmarks")))
  func everyAppsFileGivesTheSameBookmarksHoweverItIsSaved(name: String) throws {
    let text = try contents(of: fixture("bookmarks/" + name))
    let file = try read(text)
    let hasDates = ["harmonic.txt", "hackers.json", "browser.html", "chrome.json"].contains(name)
    #expect(file.bookmarks.map(\.id) == [9, 16])
    #expect(file.bookmarks.allSatisfy { $0.note == nil })
    #expect(file.bookmarks.map(\.created) == (hasDates ? [1_714_564_800, 1_714_564_900] : [77, 77]))
    #expect(file.skipped.map(\.place) == (name == "browser.html" ? ["line 7"] : []))

    let windows = "\r\n" + text.lines.joined(separator: "\r\n\r\n")
    let utf16: [UInt8] = [0xFF, 0xFE] + windows.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    for variant in [
      try read("\u{FEFF}" + windows), try read(utf16), try read(text.lines.joined(separator: "\r")),
    ] {
      #expect(variant.bookmarks == file.bookmarks)
      #expect(variant.format == file.format)
    }
  }

  @Test(arguments: [
    ("9\nnine\n0\n16\n", ["line 2", "line 3"]), ("9q1-x-16q2", ["entry 2"]),
    (
      [("A", 9), ("B", 16)].map { "\($0)\n\(Item(id: 4).discussionURL)\n\(Item(id: $1).discussionURL)\n" }
        .joined(), ["line 2", "line 5"]
    ),
    (#"[{"id":9},{"name":"x"},{"id":16}]"#, ["entry 2"]),
    ("{\"id\":9}\n{\"id\":\n{\"id\":16}", ["line 2"]),
    ("[[favorites]]\nid=9\n[[favorites]]\n[[favorites]]\nid=16", ["line 3"]),
    ("id,bookmarked_at\n9,2024-05-01\n4,1/2/2024\n16,\n", ["line 3"]),
  ])
  func aBadEntryCostsOnlyItself(text: String, places: [String]) throws {
    let file = try read(text)
    #expect(file.bookmarks.map(\.id) == [9, 16])
    #expect(file.skipped.map(\.place) == places)
  }

  @Test(arguments: [
    (
      #"[{"id":1,"is_archived":0,"is_starred":0,"url":"LINK","created_at":"2024-05-01T12:00:00Z","tags":["a","b c"],"annotations":[{"text":"Why","quote":"q"}]}]"#,
      "wallabag"
    ),
    (
      "Title;URL;Content;Tags;\"MIME Type\";Note;\"Creation date\"\nT;LINK;x;\"a, b c\";;Why;\"01/05/2024 12:00:00\"",
      "wallabag"
    ),
    (
      "URL,Title,Selection,Folder,Timestamp,Tags\nLINK,T,Why,Unread,1714564800,\"[\"\"a\"\",\"\"b c\"\"]\"",
      "Instapaper"
    ),
    (
      #"{"bookmarks":[{"createdAt":1714564800,"tags":["a","b c"],"content":{"url":"LINK"},"note":"Why"}]}"#,
      "JSON"
    ),
    (
      "<!DOCTYPE NETSCAPE-Bookmark-file-1><DT><A HREF='LINK' ADD_DATE=1714564800 TAGS='a,b c'>T</A><DD>About[linkding-notes]Why[/linkding-notes]",
      "a browser's bookmarks"
    ),
  ])
  func aServicesDateTagsAndNoteAreKept(text: String, format: String) throws {
    let file = try read(text.replacing("LINK", with: Item(id: 9).discussionURL))
    #expect(file.bookmarks == [Bookmark(id: 9, created: 1_714_564_800, tags: ["a", "b c"], note: "Why")])
    #expect(file.format == format)
  }

  @Test func pinboardsXMLIsRead() throws {
    let post =
      "<post href=\"\(Item(id: 9).discussionURL)\" time=\"2024-05-01T12:00:00Z\" extended=\"Why\" tag=\"a b\" />\n"
    let file = try read("<?xml version=\"1.0\"?>\n<posts user=\"x\">\n" + String(repeating: post, count: 300))
    #expect(
      file.bookmarks
        == Array(
          repeating: Bookmark(id: 9, created: 1_714_564_800, tags: ["a", "b"], note: "Why"), count: 300))
  }

  @Test(arguments: [
    #"[{"id":1,"title":"Soup","url":"https://kitchen.example/"},{"id":2,"title":"A note"}]"#,
    "id,url,title,author\n1,https://kitchen.example/,Soup,cook\n2,,A note,\n",
  ])
  func anotherAppsRowNumberIsNoItemId(text: String) throws {
    let file = try read(text)
    #expect(file.bookmarks == [])
    #expect(file.skipped.count == 2)
    #expect(file.linkedPages.map(\.text) == ["https://kitchen.example/"])
  }

  @Test func anInvalidByteCostsOnlyItsOwnString() throws {
    let file = try read(
      Array(#"[{"id":9,"note":"café"},{"id":16,"note":"caf"#.utf8) + [0xE9] + Array(#""}]"#.utf8))
    #expect(file.bookmarks.map(\.note) == ["café", "café"])
  }

  @Test(arguments: ["<select>", "<script>", "<title>", "<!--", "<textarea>", "<template>"])
  func markupInATitleCostsNoLink(tag: String) throws {
    let entries = [9, 16].map {
      "<DT><A HREF=\"\(Item(id: $0).discussionURL)\">On \(tag)</A>\n<DD>a \(tag) b\n"
    }
    let file = try read("<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n" + entries.joined())
    #expect(file.bookmarks.map(\.id) == [9, 16])
    #expect(file.bookmarks.first?.note == "a \(tag) b")
  }

  @Test(arguments: [
    ("Dear diary,\n12\nnothing happened.\n", "no format"), ("a,b\n1,2\n", "no format"),
    (#"[{"id":9},{"id""#, "cut short"),
    ("SQLite format 3\0\0\0\0", "not a text file"), ("{\"hnarchive_state\":1}\n", "state import"),
    (#"{"name":"x"}"#, "no format"), (#"[{"id":1,"name":"x"}]"#, "no format"),
  ])
  func otherFilesAreRefused(text: String, reason: String) {
    #expect(#expect(throws: Failure.self) { try read(text) }?.description.contains(reason) == true)
  }

  @Test(arguments: [
    "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><A HREF=\"LINK\">A loom</A>\n<DD><blockquote>For winter</blockquote>\n</DL></p>",
    #"[{"description":"For winter","index":7,"tags":"","title":"A loom","uri":"LINK"}]"#,
    #"[{"href":"LINK","description":"A loom","extended":"For winter"}]"#,
  ])
  func aNoteIsKeptWhereverItsAppPutsIt(text: String) throws {
    let file = try read(text.replacing("LINK", with: Item(id: 9).discussionURL))
    #expect(file.bookmarks == [Bookmark(id: 9, created: 77, note: "For winter")])
  }

  @Test(arguments: [
    """
    <!DOCTYPE NETSCAPE-Bookmark-file-1>
    <DL><p><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Lesezeichenleiste</H3>
      <DL><p><DT><H3>Textiles</H3><DD>About cloth
        <DL><p><DT><H3>Looms</H3><DL><p><DT><A HREF="ITEM1">One</A></DL><p>
          <DT><A HREF="ITEM2">Two</A>
        </DL><p>
        <DT><A HREF="ITEM3">Three</A>
      </DL><p>
      <DT><H3>Other Bookmarks</H3><DL><p><DT><A HREF="ITEM4">Four</A></DL><p>
    </DL>
    """,
    """
    {"roots": {"bookmark_bar": {"name": "Bar", "children": [{"name": "Textiles", "children": [
      {"name": "Looms", "children": [{"name": "One", "url": "ITEM1"}]}, {"name": "Two", "url": "ITEM2"}]},
      {"url": "ITEM3"}, {"url": "ITEM4"}]}}}
    """,
    """
    {"guid": "root", "title": "", "children": [{"title": "toolbar", "children": [{"title": "Textiles", "children": [
      {"title": "Looms", "children": [{"title": "One", "uri": "ITEM1"}]}, {"title": "Two", "uri": "ITEM2"}]},
      {"uri": "ITEM3"}]}, {"title": "unfiled", "children": [{"uri": "ITEM4"}]}]}
    """,
  ])
  func theUsersOwnFoldersBecomeTags(text: String) throws {
    let file = try read(text.replacing("ITEM", with: "https://news.ycombinator.com/item?id="))
    #expect(file.bookmarks.map(\.tags) == [["textiles", "looms"], ["textiles"], [], []])
    #expect(file.bookmarks.allSatisfy { $0.note == nil })
  }

  @Test func onlyAnExportMayBeLarge() throws {
    let link = Item(id: 9).discussionURL
    let padding = String(repeating: "x", count: 5_000_000)
    #expect(try read("url,excerpt\n\(link),\(padding)").bookmarks.map(\.id) == [9])
    #expect { try read("\(link) \(padding)") } throws: { "\($0)".contains("larger than the 5.0 MB") }
  }
}
