import HackerNews
import Reader
import Services
import Support
import Testing

/// A list goes on where it was, whatever becomes of the rows that it has shown.
struct ReaderScrollingTests {
  private static func walruses(_ count: Int) -> [Item] {
    (1...count).map { .story($0, "Walrus \($0).", score: $0) }
  }

  @Test func readingUnreadHitsOneAfterAnotherSkipsNone() throws {
    let reader = try TestReader(Self.walruses(150))
    reader.type("/is:unread walrus")
    try reader.answer()
    for id in (1...150).reversed() {
      try #require(reader.selection.contains("Walrus \(id)."))
      reader.press(.enter, "q", .down)
      try reader.answer()
    }
    #expect(try reader.readIds(among: 1...150).count == 150)
  }

  @Test func removingBookmarksOneAfterAnotherSkipsNone() throws {
    let reader = try TestReader(Self.walruses(450))
    try reader.archive.services.edit(BookmarkEdit(ids: Array(1...450)))
    reader.press("9")
    try reader.archive.services.removeBookmarks(Array(301...450), isConfirmed: false)
    for id in (1...450).reversed() {
      try #require(reader.selection.contains("Walrus \(id)."))
      reader.press(.down)
    }
  }
}
