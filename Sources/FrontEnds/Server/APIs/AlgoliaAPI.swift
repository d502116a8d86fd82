import Basics
import HTTP
import HackerNews
import JSON
import Platform
import Services

/// The search API, below `/api/v1/`.
package struct AlgoliaAPI {
  private let request: Request
  private let services: Services

  package init(_ request: Request, services: Services) {
    self.request = request
    self.services = services
  }

  package func response() throws -> Response {
    let path = Array(request.segments.dropFirst())
    switch (path.first, path[safe: 1], path.count) {
    case ("v1", "search", 2): return try search(isByDate: false)
    case ("v1", "search_by_date", 2): return try search(isByDate: true)
    case ("v1", "items", 3): return try tree(path[2])
    case ("v1", "users", 3): return try user(path[2])
    default:
      throw Refusal(.notFound, "below /api/v1/ there are search, search_by_date, items/ID and users/NAME")
    }
  }

  private func search(isByDate: Bool) throws -> Response {
    let start = monotonicSeconds()
    let search = try AlgoliaSearch(request, isByDate: isByDate, services: services)
    let found = try services.mirroredSearch(search.request)
    let shape = HitShape(request, highlighter: found.highlighter, frontPage: try services.frontPageIds())
    let pageSize = search.request.limit
    let given = request.query.filter { $0.name != "token" }
    let hits = try found.hits.map { item, story in
      guard services.options.isCancelled?() != true else { throw ServiceError.cancelled }
      return shape.json(item, story: story)
    }
    let envelope: JSONObject = [
      "hits": hits, "nbHits": found.count, "page": search.page,
      "nbPages": pageSize == 0 ? 0 : (found.count + pageSize - 1) / pageSize, "hitsPerPage": pageSize,
      "exhaustiveNbHits": found.isCountExact, "query": request["query"] ?? "",
      "params": given.map { "\($0.percentEncoded())=\($1.percentEncoded())" }.joined(separator: "&"),
      "processingTimeMS": Int((monotonicSeconds() - start) * 1000),
      "lackingDays": found.lackingDays.isEmpty ? nil : found.lackingDays.runs.map(\.spelled),
    ]
    return Response(json: envelope)
  }

  private func tree(_ name: String) throws -> Response {
    try request.refuseParameters(other: [])
    let mirrored = try name.wholeNumber.map(services.mirroredItem) ?? .absent
    if case .notArchived = mirrored { throw Refusal.notArchived("item \(name)") }
    guard case .item(let item) = mirrored, item.isLive else { throw Refusal(.notFound, "Not Found") }
    let replies = try services.liveTree(from: item.id).dropFirst()
    return Response(json: ItemTree(nodes: [(item.asTold(to: request), 0)] + replies))
  }

  private func user(_ name: String) throws -> Response {
    try request.refuseParameters(other: [])
    guard let profile = try services.profile(name) else {
      throw Refusal.notArchived("the profile of \(name)")
    }
    let json: JSONObject = [
      "username": profile.name, "karma": profile.karma ?? 0, "about": profile.about ?? "",
    ]
    return Response(json: json)
  }
}

extension Services {
  /// The stories that were on the front page at the last sync.
  func frontPageIds() throws(ServiceError) -> Set<Int> {
    Set(try feedIds(.top)?.prefix(Feed.frontPageLength) ?? [])
  }
}
