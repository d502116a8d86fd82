import HackerNews
import JSON

/// An item of a catch-up, or of a watch's news.
package struct NewsRow: JSONRow {
  package let entry: Entry
  fileprivate var section: String?
  fileprivate var newComments: Int?
  fileprivate var watch: String?
  fileprivate var hit: Hit?

  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = hit?.json(calendar: calendar) ?? entry.json(calendar: calendar)
    object.add("section", section)
    object.add("new_comments", newComments)
    object.add("watch", watch)
    return object
  }
}

extension WatchNews {
  package var jsonRows: [NewsRow] { hits.map { NewsRow(entry: $0.entry, watch: watch.name, hit: $0) } }
}

extension CatchupSection {
  package var jsonRows: [NewsRow] {
    switch self {
    case .stories(let day): day.stories.map { NewsRow(entry: $0, section: "stories") }
    case .grownThreads(let threads):
      threads.map { NewsRow(entry: $0.saved.entry, section: "bookmarks", newComments: $0.newComments.count) }
    case .replies(let hits): hits.map { NewsRow(entry: $0.entry, section: "replies", hit: $0) }
    case .watch(let news):
      news.hits.map { NewsRow(entry: $0.entry, section: "watches", watch: news.watch.name, hit: $0) }
    }
  }
}
