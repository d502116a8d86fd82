import Basics
import HTTP

/// A place on this server.
struct Address: CustomStringConvertible, Sendable {
  /// Encoded already.
  var path: String
  private(set) var fields: Request.Fields

  init(_ path: String, _ fields: KeyValuePairs<String, String?> = [:]) {
    self.path = path
    self.fields = fields.compactMap { name, value in value.map { (name, $0) } }
  }

  /// Where a request went, without its token and its empty fields.
  init(of request: Request) {
    path = "/" + request.segments.map { $0.percentEncoded() }.joined(separator: "/")
    fields = request.query.filter { $0.name != "token" && !$0.value.isEmpty }
  }

  static func item(_ id: Int) -> Address { Address("/item", ["id": String(id)]) }

  var description: String {
    let query = fields.map { "\($0.percentEncoded())=\($1.percentEncoded(keeping: ":/,@"))" }
    return query.isEmpty ? path : path + "?" + query.joined(separator: "&")
  }

  /// Without a value, the field is taken out.
  func with(_ name: String, _ value: String?) -> Address {
    var copy = self
    copy.fields.removeAll { $0.name == name }
    if let value { copy.fields.append((name, value)) }
    return copy
  }

  func without(_ names: String...) -> Address { names.reduce(self) { $0.with($1, nil) } }

  func at(_ path: String) -> Address {
    var copy = self
    copy.path = path
    return copy
  }
}
