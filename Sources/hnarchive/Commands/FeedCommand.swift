import Archive
import Basics
import HackerNews
import Presentation

extension Command {
  static let feed = Command(
    name: "feed", summary: "List a feed as it was at the last sync",
    forms: [Feed.names.joined(separator: "|")],
    keywords: Feed.names, options: [.limit, .plain], examples: ["feed top --limit 30"]
  ) { context in
    try context.arguments.allowWords(1)
    let feed = try Feed.named(context.arguments.words.first ?? "top", what: "feed")
    let limit = try context.arguments.limit()
    let library = try context.library()
    guard let (time, ids) = try library.snapshot(of: feed) else {
      let command = feed == .active ? "sync --active" : "sync"
      return context.hint(
        "The \(feed.rawValue) feed has not been fetched yet; 'hnarchive \(command)' gets it.")
    }
    let age = "as of \(context.calendar.dateAndTime(time)), \((context.calendar.now - time).asAge)"
    let heading = Line("The \(feed.rawValue) feed", .bold) + Line(" " + age, .dim)
    try context.printRanking(ids, under: heading, limit: limit, library: library)
  }
}

extension Context {
  /// Prints the live stories among `ids`, each with its place in that list. Returns their number.
  @discardableResult func printRanking(_ ids: [Int], under heading: Line, limit: Int, library: Library) throws
    -> Int
  {
    let found = try zip(1..., ids).compactMap { rank, id in
      try library.entry(id).map { (rank: rank, entry: $0) }
    }
    let minPoints = try arguments.number("--min-points") ?? .min
    var rows: [(rank: Int, entry: Entry)] = []
    for (rank, entry) in found
    where rows.count < limit && entry.item.isLive && entry.item.score ?? 0 >= minPoints {
      if !(arguments.has("--unread") && entry.isRead), library.mutes.allows(entry) {
        rows.append((rank, entry))
      }
    }
    let layout = ListLayout(
      theme: console.theme, highestId: ids.max() ?? 0, highestRank: rows.last?.rank ?? 1)
    try page()
    let plain = arguments.has("--plain") ? PlainLayout(theme: console.theme) : nil
    if !wantsJSON { try console.print(plain == nil ? [heading, layout.header] : [Line(heading.text)]) }
    for (rank, entry) in rows {
      var json = entry.json(calendar: calendar)
      json.add("rank", rank)
      if wantsJSON {
        try console.print(json: json)
      } else {
        try console.print(plain.map { [$0.row(entry, rank: rank)] } ?? layout.rows(entry, rank: rank))
      }
    }
    if found.count < ids.count {
      hint(
        "Not archived: \((ids.count - found.count).counting("story", "stories")) of this list; 'hnarchive sync' gets what is owed."
      )
    }
    return rows.count
  }
}
