import SQLite

package struct ArchiveStatus: Sendable {
  package let items: Int
  package let stories: Int
  package let comments: Int
  package let bookmarks: Int
  /// Ids that a sync has undertaken to fetch, and that have never been stored.
  package let pending: Int
  /// Ids that both services have denied, so that they are no longer asked for.
  package let absent: Int
  /// Ids up to the highest known that are neither stored nor absent.
  package let missing: Int
  package let lastSync: Int?
}

extension ArchiveReader {
  package func status() throws -> ArchiveStatus {
    try connection.snapshot {
      let counts = try connection.statement("SELECT sum(items), sum(stories), sum(comments) FROM tally")
      _ = try counts.step()
      let absent = try connection.absentCount
      let highestKnown = max(try highestId(), try value(of: .newestId) ?? 0)
      return ArchiveStatus(
        items: counts[0], stories: counts[1], comments: counts[2],
        bookmarks: try connection.integer("SELECT count(*) FROM bookmark WHERE active") ?? 0,
        pending: try connection.pendingCount, absent: absent,
        missing: max(0, highestKnown - (try connection.ledger.count)), lastSync: try value(of: .lastSync))
    }
  }
}
