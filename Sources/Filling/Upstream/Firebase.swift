import Basics
import HackerNews
import JSON

extension Reply {
  /// The body of a successful API reply, which should have `what`.
  func json(with what: String) throws -> JSONValue {
    if isNotArchived { throw RequestFailure(.refused, "the server's archive lacks \(what)") }
    if status == 401 { throw RequestFailure(.refused, "HTTP 401; the URL needs a token or a password") }
    guard status == 200 else { throw RequestFailure(status: status) }
    if body.first(where: { !$0.isSpace }) == UInt8(ascii: "<") {
      throw RequestFailure(.transient, "a web page came instead of JSON; is there a Wi-Fi login?")
    }
    do {
      return try JSONValue(parsing: body)
    } catch {
      throw RequestFailure.unexpected("the reply is not JSON: \(error)")
    }
  }

  /// Whether another archive, serving in the site's place, says that it merely lacks what was asked for.
  var isNotArchived: Bool { status == 404 && (try? JSONValue(parsing: body))?["archived"]?.boolean == false }

  /// An earlier release's `serve` gives no provenance, and only this header tells it from the site.
  private var isFromEarlierArchive: Bool {
    securityPolicy?.contains(
      "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'") == true
  }

  /// A copy of unknown source and age is worth as much as a dump's.
  func attributed(_ item: Item) -> Item {
    guard item.provenance == nil, isFromEarlierArchive else { return item }
    var copy = item
    copy.provenance = Provenance(.dump, readAt: nil)
    return copy
  }
}

/// The official API: one item a request, and the truth about each.
package struct Firebase: Sendable {
  private let base: String
  package let service: Service

  package init(url: String, concurrency: Int, timeout: Double) {
    base = url
    var service = Service(name: "Firebase", concurrency: concurrency, timeout: timeout)
    service.checkURL = "\(url)/maxitem.json"
    self.service = service
  }

  /// The value is nil if Firebase answers `null`, which it also does for items that exist.
  package func item(_ id: Int) -> RemoteRequest<Item?> {
    request("item/\(id)", what: "item \(id)") { json, reply in
      guard json.kind != .null else { return .some(nil) }
      return Item(firebase: json).flatMap { $0.id == id ? .some(reply.attributed($0)) : nil }
    }
  }

  package func highestId() -> RemoteRequest<Int> {
    request("maxitem", what: "an id") { json, _ in json.itemId ?? (json.integer == 0 ? 0 : nil) }
  }

  /// Firebase stores an empty list as `null`.
  package func feed(_ feed: Feed) -> RemoteRequest<[Int]> {
    request("\(feed.rawValue)stories", what: "a list of ids") { json, _ in
      json.kind == .null ? [] : json.elements?.compactMap(\.itemId)
    }
  }

  package func profile(_ name: String) -> RemoteRequest<Profile?> {
    request("user/\(name.percentEncoded())", what: "the profile of \(name)") { json, _ in
      json.kind == .null ? .some(nil) : Profile(firebase: json).map { .some($0) }
    }
  }

  private func request<Value>(
    _ path: String, what: String, read: @escaping @Sendable (JSONValue, Reply) -> Value?
  ) -> RemoteRequest<Value> {
    RemoteRequest(service: service, url: "\(base)/\(path).json") { reply in
      guard let value = read(try reply.json(with: what), reply) else {
        throw RequestFailure.unexpected("the reply is not \(what)")
      }
      return value
    }
  }
}
