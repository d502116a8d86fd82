import Basics
import HTTP
import HackerNews
import JSON
import Services

/// The official API, below `/v0/`.
package struct FirebaseAPI {
  private static let updatedItemCount = 100
  private static let updatedProfileCount = 30

  private let request: Request
  private let services: Services

  package init(_ request: Request, services: Services) {
    self.request = request
    self.services = services
  }

  package func response() throws -> Response {
    let segments = request.segments.dropFirst()
    guard let last = segments.last?.removingSuffix(".json") else {
      throw Refusal(.notFound, "a path below /v0/ ends in .json, as /v0/maxitem.json does")
    }
    if let style = request["print"], style != "pretty" { throw Refusal.unsupported("print=\(style)") }
    let path = Array(segments.dropLast()) + [last]
    let recordLength = min(path.count, ["item", "user"].contains(path[0]) ? 2 : 1)
    let record = try record(in: Array(path[..<(recordLength - 1)]), named: path[recordLength - 1])
    return path.count == recordLength
      ? record : Self.part(of: try JSONValue(parsing: record.body), at: path[recordLength...])
  }

  /// A record's fields are single values, or lists of them.
  private static func part(of record: JSONValue, at keys: ArraySlice<String>) -> Response {
    func written(_ value: JSONValue) -> String {
      value.elements.map { "[" + $0.map(written).joined(separator: ",") + "]" }
        ?? value.string?.jsonText ?? value.scalarText ?? "null"
    }
    let part = keys.reduce(Optional(record)) { (value: JSONValue?, key) in
      value?[key] ?? key.wholeNumber.flatMap { value?.elements?[safe: $0] }
    }
    var response = Response(json: JSONNull())
    if let part { response.body = Array(written(part).utf8) }
    return response
  }

  private func record(in path: [String], named name: String) throws -> Response {
    if path.isEmpty, let feed = Feed.inAPI.first(where: { $0.rawValue + "stories" == name }) {
      return try ids(of: feed)
    }
    try request.refuseParameters(other: ["print"])
    switch (path, name) {
    case (["item"], _): return try item(name)
    case (["user"], _): return try user(name)
    case ([], "maxitem"): return Response(json: try services.newestIds(count: 1).first ?? 0)
    case ([], "updates"):
      let updates: JSONObject = [
        "items": try services.newestIds(count: Self.updatedItemCount),
        "profiles": try services.lastFetchedProfiles(count: Self.updatedProfileCount),
      ]
      return Response(json: updates)
    default: throw Refusal.unsupported("the path '/\(request.segments.joined(separator: "/"))'")
    }
  }

  private func item(_ name: String) throws -> Response {
    switch try name.wholeNumber.map(services.mirroredItem) ?? .absent {
    case .absent: return Response(json: JSONNull())
    // Another archive may know that the site has come further, and would count a null against the item.
    case .beyondNewest where !request.isFromArchive: return Response(json: JSONNull())
    case .notArchived, .beyondNewest: throw Refusal.notArchived("item \(name)")
    case .item(let item): return Response(json: item.asTold(to: request).firebaseJSON)
    }
  }

  private func user(_ name: String) throws -> Response {
    guard let profile = try services.profile(name) else {
      throw Refusal.notArchived("the profile of \(name)")
    }
    let json: JSONObject = [
      "id": profile.name, "created": profile.created, "karma": profile.karma, "about": profile.about,
      "submitted": try services.submissions(by: profile.name),
    ]
    return Response(json: json)
  }

  private func ids(of feed: Feed) throws -> Response {
    try request.refuseParameters(other: ["print", "orderBy", "limitToFirst"])
    if let order = request["orderBy"], order != "\"$key\"" { throw Refusal.unsupported("orderBy=\(order)") }
    guard let limit = request["limitToFirst"].map(\.wholeNumber) ?? .max else {
      throw Refusal(.badRequest, "limitToFirst needs a whole number")
    }
    guard let ids = try services.feedIds(feed) else { throw Refusal.notArchived("the \(feed.rawValue) feed") }
    return Response(json: Array(ids.prefix(limit)))
  }
}

extension Request {
  fileprivate var isFromArchive: Bool { headers["user-agent"]?.hasPrefix("hnarchive") == true }
}

extension Item {
  /// Only another archive gets the fields that the real services lack.
  func asTold(to request: Request) -> Item {
    guard !request.isFromArchive else { return self }
    var item = self
    item.lacksReplies = false
    item.provenance = nil
    return item
  }
}
