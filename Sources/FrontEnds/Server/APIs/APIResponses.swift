import HTTP
import JSON
import Services

extension Response {
  package init(_ status: Status = .ok, json: some JSONWritable) {
    self.init(status, type: "application/json; charset=utf-8", body: json.jsonBytes)
  }

  /// With Firebase's name for the reason, and Algolia's.
  package init(refusingAPI refusal: Refusal) {
    self.init(refusal.status, json: refusal.json)
  }
}

extension Refusal {
  /// `archived` tells another hnarchive that this is no denial, and that asking again is of no use.
  fileprivate var json: JSONObject {
    ["error": reason, "message": reason, "status": status.rawValue, "archived": isNotArchived ? false : nil]
  }

  static func notArchived(_ what: String) -> Refusal {
    Refusal(.notFound, "\(what) is not in this archive", isNotArchived: true)
  }

  static func unsupported(_ what: String) -> Refusal { Refusal(.badRequest, "\(what) is not supported") }
}

extension Request {
  /// jQuery adds `_` to get past caches.
  func refuseParameters(other known: Set<String>) throws(Refusal) {
    if let (name, _) = query.first(where: { !known.contains($0.name) && !["token", "_"].contains($0.name) }) {
      throw .unsupported("the parameter '\(name)'")
    }
  }

  /// The parameter's last value.
  subscript(name: String) -> String? { query.last { $0.name == name }?.value }
}
