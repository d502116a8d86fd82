import Basics
import HackerNews
import JSON
import SQLite

extension Connection {
  package func article(_ id: Int) throws -> Article? { try articles(where: "id = ?", id).first }

  func forEachBatchOfArticles(_ visit: ([Article]) throws -> Void) throws {
    var last = 0
    while case let batch = try articles(where: "id > ? ORDER BY id LIMIT 200", last), let end = batch.last {
      try visit(batch)
      last = end.id
    }
  }

  private func articles(where condition: String, _ value: Int) throws -> [Article] {
    try rows("SELECT id, status, fetched, url, reason, title, blocks FROM article WHERE \(condition)", value)
    { row in
      var article = Article(
        id: row[0], status: row.text(1).flatMap(Article.Status.init) ?? .failed, fetched: row[2],
        url: row.text(3) ?? "")
      article.reason = row.text(4)
      article.title = row.text(5)
      article.blocks =
        row.text(6).flatMap { try? JSONValue(parsing: $0) }?.elements?.compactMap(Block.init(json:)) ?? []
      return article
    }
  }
}

extension ArchiveReader {
  /// A deleted story's article would tell its link, so it is out of sight with that.
  package func article(_ id: Int) throws -> Article? {
    guard try revealsRemoved || connection.stored(id)?.item.deleted != true else { return nil }
    return try connection.article(id)
  }

  /// A day's front page as the website listed it.
  package func frontPage(of day: Day) throws -> [Int]? {
    try connection.rows("SELECT ids FROM front_page WHERE day = ?", day.number) {
      $0.text(0).flatMap(Item.ids(in:)) ?? []
    }.first
  }
}

extension ArchiveWriter {
  package func article(_ id: Int) throws -> Article? { try connection.article(id) }

  /// Returns false, and changes nothing, if that would put a failure in the place of a good copy.
  @discardableResult package func store(_ article: Article) throws -> Bool {
    try transaction {
      let old = try connection.article(article.id)
      guard old?.status != .saved || article.status == .saved else { return false }
      try connection.run(
        "REPLACE INTO article VALUES (?, ?, ?, ?, ?, ?, ?)", article.id, article.status.rawValue,
        article.fetched, article.url, article.reason, article.title, article.blocks.jsonBytes)
      var index = IndexChanges(try connection.indexStates)
      index.replace(old, with: article)
      try index.write(to: connection)
      return true
    }
  }

  package func recordFrontPage(of day: Day, ids: [Int], at time: Int) throws {
    try connection.run("REPLACE INTO front_page VALUES (?, ?, ?)", day.number, time, ids.jsonBytes)
  }
}
