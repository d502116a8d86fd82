import Archive
import Basics
import Embedding
import HackerNews
import Search
import Settings
import Storage
import UserData

/// Everything that a user can ask, for every front end. Any number of threads may call it at once.
///
/// A copy costs nothing and shares its connections, so a request with options of its own changes a copy.
package struct Services: Sendable {
  package struct Options: Sendable {
    package var appliesMutes = true
    /// Whether what authors deleted is shown.
    package var revealsRemoved = false
    /// Without it, no request changes a file, not even to build an index.
    package var mayWrite = true
    /// A mapped archive is quicker to search, but counts as memory once for each connection.
    package var mapsArchive = true
    /// Whether searches leave alone the connection that remembers the last keystroke's work.
    var isBesideTyping = false
    /// Asked again and again while a request reads. Once it returns true, the request fails as `cancelled`.
    package var isCancelled: (@Sendable () -> Bool)?
    /// Hears of a long wait before it starts. Without it, a request fails as `busy` rather than wait.
    package var onDelay: (@Sendable (Delay) -> Void)?
    /// Hears of a change that `undo` can take back.
    package var onStep: (@Sendable (Step) -> Void)?
    /// Hears what long work has to say on its way.
    package var onRemark: (@Sendable (Remark) -> Void)?
    package var onProgress: WorkProgress.Listener = { _ in }
  }

  /// How often a request starts over when a file that it cannot lock is written to under it.
  private static let attemptLimit = 5

  package var options = Options()
  let location: ArchiveLocation
  let modelSource: ModelSource

  let typingDoubts = TypingDoubts()
  private let liveSettings: LiveSettings
  private let readers = Pool<ArchiveReader>()
  /// Apart from the others, so that a keystroke gets the connection that remembers the last one's work.
  private let searchers = Pool<Searcher>()
  private let otherSearchers = Pool<Searcher>()
  private let states = Pool<UserState>()

  /// Opens nothing yet. The archive's path stays as it is here, whatever the config file says later.
  package init(settings: Settings) {
    location = ArchiveLocation(path: settings[.db])
    modelSource = ModelSource(folder: ModelFolder(inCache: settings.cacheFolder))
    liveSettings = LiveSettings(settings)
  }

  /// With the config file as it is now.
  package var settings: Settings { liveSettings.current }

  package var calendar: LocalCalendar { settings.calendar }

  package var archivePath: String { location.path }

  /// Whether the path leads to the archive, the state file or a file that SQLite keeps beside them.
  package func owns(_ path: String) -> Bool { location.owns(path) }

  package func classify(_ error: any Error) -> ServiceError { ServiceError(error, at: location) }

  package func with(_ change: (inout Options) -> Void) -> Services {
    var copy = self
    change(&copy.options)
    return copy
  }

  /// For a front end that stays in use, where nobody waits for a request or hears of its progress.
  package var silent: Services { with { ($0.onDelay, $0.onRemark, $0.onProgress) = (nil, nil, { _ in }) } }

  package var withoutMutes: Services { with { $0.appliesMutes = false } }

  /// Lends a reader that sees the files as they are now. `body` may run more than once.
  func read<Result>(_ body: (ArchiveReader) throws -> Result) throws(ServiceError) -> Result {
    try typingErrors {
      try borrow(from: readers, reader: \.self, open: openReader, body)
    }
  }

  /// Like `read`, with a search index that has every item.
  func withSearcher<Result>(_ body: (Searcher) throws -> Result) throws(ServiceError) -> Result {
    try typingErrors {
      while true {
        let result = try borrow(
          from: options.isBesideTyping ? otherSearchers : searchers, reader: \.reader,
          open: {
            try Searcher(openReader(), modelSource: modelSource, mapsFile: options.mapsArchive)
          }
        ) {
          searcher in
          try searcher.reader.snapshot {
            try searcher.reader.canSearch ? Optional(body(searcher)) : nil
          }
        }
        if let result { return result }
        try buildIndex()
      }
    }
  }

  /// Lends the state file, opened for writing.
  func withState<Result>(_ body: (UserState) throws -> Result) throws(ServiceError) -> Result {
    guard options.mayWrite else { throw .readOnly }
    return try typingErrors {
      let state = try states.take { !$0.isOutdated } ?? openState()
      let result = try body(state)
      if state.isAtRest { states.putBack(state) }
      return result
    }
  }

  func hint(_ text: String) { options.onRemark?(.hint(text)) }
  func warn(_ text: String) { options.onRemark?(.warning(text)) }

  func typingErrors<Result>(_ body: () throws -> Result) throws(ServiceError) -> Result {
    do { return try body() } catch { throw classify(error) }
  }

  private func borrow<Resource, Result>(
    from pool: Pool<Resource>, reader readerOf: (Resource) -> ArchiveReader, open: () throws -> Resource,
    _ body: (Resource) throws -> Result
  ) throws -> Result {
    for _ in 0..<Self.attemptLimit {
      let resource = try pool.take { !readerOf($0).isOutdated } ?? open()
      let reader = readerOf(resource)
      let outcome = Swift.Result {
        reader.revealsRemoved = options.revealsRemoved
        try reader.applyMutes(options.appliesMutes)
        reader.interrupt(when: options.isCancelled)
        defer { reader.interrupt(when: nil) }
        return try body(resource)
      }
      guard !reader.hasMissedWrite else { continue }
      if reader.isAtRest { pool.putBack(resource) }
      return try outcome.get()
    }
    throw ServiceError.busy(path: location.path)
  }
}
