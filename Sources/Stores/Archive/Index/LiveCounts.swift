import HackerNews
import SQLite

/// Changes to the number of live stories and comments in each quarter of an hour. They are kept with the facts.
struct LiveCounts: Equatable {
  private struct Counts: Equatable {
    var stories = 0
    var comments = 0
  }

  private var byQuarter: [Int: Counts] = [:]

  init() {}

  /// All that the archive has counted.
  init(_ connection: Connection) throws {
    let rows = try connection.statement(
      "SELECT quarter, stories, comments FROM live_count WHERE stories OR comments")
    while try rows.step() { byQuarter[rows[0]] = Counts(stories: rows[1], comments: rows[2]) }
  }

  mutating func count(_ item: Item, weight: Int = 1) {
    guard item.isLive, let time = item.time else { return }
    if item.isComment {
      byQuarter[time / ItemFacts.quarter, default: Counts()].comments += weight
    } else if item.isPost {
      byQuarter[time / ItemFacts.quarter, default: Counts()].stories += weight
    }
  }

  func write(to connection: Connection) throws {
    guard !byQuarter.isEmpty else { return }
    let statement = try connection.statement(
      "INSERT INTO live_count VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET stories = stories + ?2, comments = comments + ?3"
    )
    for (quarter, counts) in byQuarter.sorted(by: { $0.key < $1.key }) where counts != Counts() {
      try statement.bind(quarter).bind(counts.stories).bind(counts.comments).run()
    }
  }
}

extension Connection {
  /// Nil unless `times` are whole quarters of an hour.
  package func liveCount(of corpus: Corpus, in times: Range<Int>) throws -> Int? {
    guard times.lowerBound.isMultiple(of: ItemFacts.quarter),
      times.upperBound.isMultiple(of: ItemFacts.quarter)
    else { return nil }
    return try integer(
      "SELECT sum(\(corpus.rawValue)) FROM live_count WHERE quarter >= ? AND quarter < ?",
      times.lowerBound / ItemFacts.quarter, times.upperBound / ItemFacts.quarter) ?? 0
  }
}
