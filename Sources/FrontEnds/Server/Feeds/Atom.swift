import Basics
import Documents
import HackerNews
import Services

struct AtomFeed {
  struct Entry {
    let item: Item
    let story: Item?
    /// When it joined the feed.
    let time: Int
    var bookmark: Bookmark?
  }

  /// Where an entry's link leads.
  enum Link: String, CaseIterable {
    case article, comments
  }

  let title: String
  /// The page that lists the same.
  let page: Address
  let entries: [Entry]
}

extension Visit {
  func xml(of feed: AtomFeed) throws -> HTML {
    let parameter = Parameter<AtomFeed.Link>.choice("link")
    let link = try arguments[parameter] ?? .article
    let updated = feed.entries.map(\.time).max() ?? Day.launch.utcStart
    return """
      <?xml version="1.0" encoding="utf-8"?>
      <feed xmlns="http://www.w3.org/2005/Atom">
      <id>\(origin)\(address)</id>
      <title>\(feed.title)</title>
      <updated>\(Timestamp.iso(updated))</updated>
      <link rel="self" href="\(forFeedReader(address))"/>
      <link rel="alternate" type="text/html" href="\(origin)\(feed.page.without(parameter))"/>
      <generator>hnarchive</generator>
      \(feed.entries.map { xml(of: $0, leadingTo: link) })</feed>
      """
  }

  private func xml(of entry: AtomFeed.Entry, leadingTo link: AtomFeed.Link) -> HTML {
    let item = entry.item
    let thread = origin + Address.item(item.id).description
    let article = link == .article ? item.url.flatMap(WebAddress.init)?.text : nil
    let posted = item.time ?? entry.time
    let facts = [item.score?.counting("point"), item.site, entry.bookmark?.note].compactMap {
      $0.map { $0 + " · " }
    }
    let threadLabel = item.isComment ? "in its thread" : item.commentCount.counting("comment")
    let content: HTML = """
      \(ProseWriter(for: .feed).html(ofMarkup: item.text))<p>\(facts.joined())<a href="\(thread)">\(threadLabel)</a> · \
      <a href="\(item.discussionURL)">on Hacker News</a></p>
      """
    let tags = (entry.bookmark?.tags ?? []).map { tag -> HTML in #"<category term="\#(tag)"/>"# }
    return """
      <entry><id>\(item.discussionURL)</id><title>\(item.name(in: entry.story))</title>\
      <link href="\(article ?? thread)"/>\
      <link rel="replies" type="text/html" href="\(thread)"/>\
      <author><name>\(item.by ?? "unknown")</name></author><published>\(Timestamp.iso(posted))</published>\
      <updated>\(Timestamp.iso(entry.time))</updated>\(tags)\
      <content type="html">\(String(bytes: content.bytes))</content></entry>

      """
  }
}
