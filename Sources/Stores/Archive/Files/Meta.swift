import SQLite

/// A number that the archive keeps about itself. The raw values are stored.
package enum Meta: String {
  /// See `IndexStates.layout`.
  case indexVersion = "index_version"
  /// 1 from an upgrade's first rewrite of a story's rows until those indexes have been merged.
  case unmergedStories = "unmerged_stories"
  /// 1 from the start of a large load until the segments that it wrote have been merged.
  case mergingPutOff = "merging_put_off"
  /// How many items the archive had when the vocabulary was last refreshed.
  case vocabularyItems = "vocabulary_items"
  /// See `TopicIndex`.
  case topicsVersion = "topics_version"
  case topicsBacklog = "topics_backlog"
  /// When a plain sync was first tried, by the local clock.
  case firstAttempt = "first_attempt"
  /// When plain syncs began, in site time.
  case firstSync = "first_sync"
  /// By the local clock.
  case lastSync = "last_sync"
  /// Every id from `firstFollowedId` to `cursor` is stored, absent, pruned, owed or wanted.
  case firstFollowedId = "first_followed_id"
  case cursor
  /// The highest id that the site was last seen to have, the site's time then, and the local clock's.
  case newestId = "newest_id"
  case newestTime = "newest_time"
  case newestChecked = "newest_checked"
  /// When the website was last asked for a page, in the local clock's milliseconds.
  case websiteAsked = "website_asked"
  /// A random number of this archive's own, which spreads users' syncs over time.
  case jitterSeed = "jitter_seed"
  /// 1 until the jobs that an earlier release took from Algolia without their text have been read again.
  case jobsLackText = "jobs_lack_text"
}

extension Connection {
  package func value(of meta: Meta) throws -> Int? {
    try integer("SELECT value FROM meta WHERE key = ?", meta.rawValue)
  }

  func set(_ meta: Meta, to value: Int) throws {
    try run("REPLACE INTO meta VALUES (?, ?)", meta.rawValue, value)
  }
}
