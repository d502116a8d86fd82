import Archive
import HackerNews
import SearchText
import Storage
import Support
import Testing
import UserData

/// A real archive in a temporary folder.
final class TestArchive {
  let scratch: Scratch
  let location: ArchiveLocation
  let writer: ArchiveWriter
  let library: Library
  let searcher: Searcher
  let calendar = Calendar(now: mayDay + 10 * day)

  init(_ items: [Item] = []) throws {
    scratch = try Scratch()
    location = ArchiveLocation(path: scratch.path("archive.db"))
    writer = try ArchiveWriter(location, holding: try #require(try location.lock()))
    _ = try UserState(location) { 0 }
    library = try Library(location)
    searcher = try Searcher(library)
    try store(items)
  }

  func store(_ items: [Item], from source: Source = .firebase) throws {
    try writer.store(items.map { Arrival($0, from: source) }, at: calendar.now)
  }

  func state() throws -> UserState { try UserState(location) { 1000 } }

  func request(_ text: String, in scope: SearchRequest.Scope? = nil, by order: SearchRequest.Order? = nil)
    throws -> SearchRequest
  {
    var request = SearchRequest(try Query(parsing: text, calendar: calendar), scope: scope, order: order)
    request.limit = .max
    return request
  }

  func search(_ text: String, in scope: SearchRequest.Scope? = nil, by order: SearchRequest.Order? = nil)
    throws -> [Int]
  {
    try searcher.search(try request(text, in: scope, by: order)).ids
  }
}
