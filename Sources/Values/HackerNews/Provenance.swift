import JSON

/// Where a copy of an item came from, least trusted first. The raw values are stored.
package enum Source: Int, CaseIterable, Comparable, Sendable {
  case dump = 0
  case algolia = 1
  case firebase = 2

  package static func < (a: Source, b: Source) -> Bool { a.rawValue < b.rawValue }

  fileprivate var name: String {
    switch self {
    case .dump: "dump"
    case .algolia: "algolia"
    case .firebase: "firebase"
    }
  }
}

/// Whose copy of an item this is, and how old.
package struct Provenance: Equatable, Sendable {
  package var source: Source
  /// When the site had it so, by the clock of whoever read it. A dump does not say.
  package var readAt: Int?

  package init(_ source: Source, readAt: Int?) {
    self.source = source
    self.readAt = source == .dump ? nil : readAt
  }
}

/// As one archive tells another.
extension Provenance {
  init(json: JSONValue) {
    let source = Source.allCases.first { $0.name == json["source"]?.string }
    self.init(source ?? .dump, readAt: json["read_at"]?.moment)
  }

  package var json: JSONObject { ["source": source.name, "read_at": readAt] }
}
