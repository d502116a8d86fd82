import Basics
import Documents
import HTTP
import Services
import Wording

/// A place on this server.
struct Address: CustomStringConvertible, Sendable {
  /// Encoded already.
  var path: String
  private(set) var fields: Request.Fields

  init(_ path: String) {
    self.path = path
    fields = []
  }

  /// Where a request went, without its token and its empty fields.
  init(of request: Request) {
    path = "/" + request.segments.map { $0.percentEncoded() }.joined(separator: "/")
    fields = request.query.filter { $0.name != "token" && !$0.value.isEmpty }
  }

  static func item(_ id: Int) -> Address { Address("/item").with(.id, String(id)) }

  var description: String {
    let query = fields.map { "\($0.percentEncoded())=\($1.percentEncoded(keeping: ":/,@"))" }
    return query.isEmpty ? path : path + "?" + query.joined(separator: "&")
  }

  /// Without a value, the field is taken out.
  func with(_ parameter: Parameter<some Any>, _ value: String?) -> Address {
    let name = Voice.page.spelling(of: parameter.signature)
    var copy = self
    copy.fields.removeAll { $0.name == name }
    if let value { copy.fields.append((name, value)) }
    return copy
  }

  func with(_ flag: Parameter<Bool>) -> Address { with(flag, "1") }

  func without<each Value>(_ parameters: repeat Parameter<each Value>) -> Address {
    var copy = self
    for parameter in repeat each parameters { copy = copy.with(parameter, nil) }
    return copy
  }

  func at(_ path: String) -> Address {
    var copy = self
    copy.path = path
    return copy
  }
}

extension HTML.StringInterpolation {
  mutating func appendInterpolation(_ address: Address) { appendInterpolation(address.description) }
}
