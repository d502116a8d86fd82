import Archive
import HackerNews
import Search
import SearchText
import Services
import Settings
import Storage
import Support
import Testing
import UserData

/// A real archive in a temporary folder.
final class TestArchive {
  let scratch: Scratch
  let location: ArchiveLocation
  let writer: ArchiveWriter
  let reader: ArchiveReader
  let searcher: Searcher
  let services: Services
  let calendar = LocalCalendar(now: mayDay + 10 * day)

  init(_ items: [Item] = []) throws {
    scratch = try Scratch()
    location = ArchiveLocation(path: scratch.path("archive.db"))
    writer = try #require(try ArchiveWriter.open(location, for: .longSync))
    _ = try UserState(location) { 0 }
    reader = try ArchiveReader(location)
    searcher = try Searcher(reader)
    let environment = ["HOME": scratch.folder, "HNARCHIVE_TZ": "UTC", "HNARCHIVE_NOW": String(calendar.now)]
    services = Services(settings: try Settings(flags: [.db: location.path], environment: environment))
    try store(items)
  }

  /// With the vocabulary and the discussions' topics, as an import leaves them.
  convenience init(indexing items: [Item]) throws {
    try self.init(items)
    try writer.refreshVocabularyIfStale()
    try writer.completeIndexes()
  }

  func store(_ items: [Item], from source: Source = .firebase) throws {
    try writer.store(items.map { Arrival($0, from: source) }, at: calendar.now)
  }

  func state() throws -> UserState { try UserState(location) { 1000 } }

  func request(_ text: String, in scope: SearchScope? = nil, by order: SearchOrder? = nil)
    throws -> ParsedSearch
  {
    var request = ParsedSearch(try Query(parsing: text, calendar: calendar), scope: scope, order: order)
    request.limit = .max
    return request
  }

  func search(_ text: String, in scope: SearchScope? = nil, by order: SearchOrder? = nil)
    throws -> [Int]
  {
    try searcher.search(try request(text, in: scope, by: order)).ids
  }

  func loose(_ text: String, in scope: SearchScope? = nil) throws -> SearchResult {
    var request = try request(text, in: scope)
    request.matching = .loose
    return try searcher.search(request)
  }
}
