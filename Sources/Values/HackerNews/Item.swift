import Basics

/// A story, comment, job, poll or poll option, with Firebase's field names. Only `id` is certain.
package struct Item: Equatable, Sendable {
  /// Ids have 40 bits, so that one fits beside a score in an index key.
  package static let validIds = 1...(1 << 40 - 1)
  /// From 1970 to the year 9999.
  package static let validTimes = 0...253_402_300_799

  package var id: Int
  /// Kept as text, so that a type invented later survives.
  package var type: String?
  package var by: String?
  package var time: Int?
  package var title: String?
  package var url: String?
  /// HTML, as received.
  package var text: String?
  package var score: Int?
  package var descendants: Int?
  package var parent: Int?
  package var poll: Int?
  package var parts: [Int]?
  /// Direct replies in the site's order.
  package var kids: [Int]?
  package var dead = false
  package var deleted = false
  /// The root of a comment's or poll option's thread, where known.
  package var story: Int?
  /// Another archive, serving in the site's place, has only some of this story's comments. It is never stored.
  package var lacksReplies = false
  /// Set if this copy tells how things were earlier, as one from another archive does. It is stored apart.
  package var provenance: Provenance?

  package init(id: Int) { self.id = id }

  /// Its score, with 0 for none.
  package var points: Int { score ?? 0 }

  /// The site's count of its comments, with 0 for none.
  package var commentCount: Int { max(0, descendants ?? 0) }

  /// Whether this is a direct reply to a story.
  package var isTopLevel: Bool { isComment && story != nil && parent == story }

  /// Whether this starts a thread: a story, a poll or a job.
  package var isPost: Bool { type == "story" || type == "job" || type == "poll" }
  package var isComment: Bool { type == "comment" }
  package var isLive: Bool { !dead && !deleted }

  package var utcDay: Day? { time.map(Day.init(utc:)) }

  /// The item that this one hangs from.
  package var container: Int? { parent ?? poll }

  /// The id of the thread's first item, where known.
  package var root: Int? { container == nil && !isComment ? id : story }

  /// The title as text. Titles may hold entities, but what looks like a tag in one is text.
  package var plainTitle: String? { title.map(Entities.decoded) }

  /// The text without markup or entities, with an empty line between paragraphs.
  package var plainText: String? { text.map { Markup.blocks($0).map(\.plainText).joined(separator: "\n\n") } }

  /// What to call the item in a document: its title, or for a comment, who wrote it on which `story`.
  package func name(in story: Item?) -> String {
    guard isComment else { return plainTitle.flatMap { $0.trimmed.isEmpty ? nil : $0 } ?? "Item \(id)" }
    return "Comment" + (by.map { " by \($0)" } ?? "") + (story?.plainTitle.map { " on: \($0)" } ?? "")
  }

  package var site: String? { url.flatMap { WebAddress($0)?.site } }

  package var discussionURL: String { "https://news.ycombinator.com/item?id=\(id)" }

  /// The linked page if it is a web page, else the item's page on the site.
  package var safeURL: String { url.flatMap { WebAddress($0)?.text } ?? discussionURL }

  /// The item without what its author deleted.
  package var redacted: Item {
    guard deleted else { return self }
    var item = self
    item.by = nil
    item.title = nil
    item.url = nil
    item.text = nil
    return item
  }

  /// Whether a value is missing, or is what the site shows in place of content that it withholds.
  package static func isBlank(_ value: String?) -> Bool {
    guard let value, let first = value.utf8.first else { return true }
    return first == "[" && ["[delayed]", "[dead]", "[flagged]", "[deleted]"].contains(value)
  }

  /// An id as a user gives it: a number, or a link to the item on the site.
  package static func id(from text: String) throws(Failure) -> Int {
    guard let id = text.trimmed.wholeNumber ?? linkedId(in: text.trimmed), validIds.contains(id) else {
      throw .usage("'\(text)' is not an item id; give a number or a news.ycombinator.com/item?id=… link")
    }
    return id
  }

  /// The item that a link to the site leads to.
  package static func linkedId(in link: String) -> Int? {
    guard let address = WebAddress(link) ?? WebAddress("https://" + link),
      address.site == "news.ycombinator.com", address.path == "/item"
    else { return nil }
    let id = address.parameters.compactMap { $0.removingPrefix("id=")?.wholeNumber }.first
    return id.flatMap { validIds.contains($0) ? $0 : nil }
  }
}

/// A member's public profile.
package struct Profile: Equatable, Sendable {
  package var name: String
  package var created: Int?
  package var karma: Int?
  /// HTML, as received.
  package var about: String?
  package var submitted: [Int]

  package init(name: String, created: Int?, karma: Int?, about: String?, submitted: [Int] = []) {
    self.name = name
    self.created = created
    self.karma = karma
    self.about = about
    self.submitted = submitted
  }
}

package enum Feed: String, CaseIterable, Sendable {
  case top, new, best, ask, show, job, active

  /// How many stories of the top feed are on the front page.
  package static let frontPageLength = 30
  /// The feeds that Firebase serves; `active` exists only on the website.
  package static let inAPI: [Feed] = [.top, .new, .best, .ask, .show, .job]
}
