/// The SQL files in this folder, as embedded in the binary.
package enum Scripts {
  /// Step N takes a file from format N-1 to N. A released step is never edited.
  package static var archiveMigrations: [String] {
    [PackageResources.archive_001_sql, PackageResources.archive_002_sql, PackageResources.archive_003_sql]
      .map(text)
  }
  package static var stateMigrations: [String] {
    [PackageResources.state_001_sql, PackageResources.state_002_sql, PackageResources.state_003_sql].map(text)
  }

  package static var searchIndex: String { text(PackageResources.search_index_sql) }

  package static var topics: String { text(PackageResources.topics_sql) }

  package static var meaning: String { text(PackageResources.meaning_sql) }

  private static func text(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }
}
