import Basics
import HackerNews
import JSON
import Platform
import SearchText
import UserData

package typealias Watch = UserData.Watch

package struct WatchRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.name, .watchName.asWord("a name and a query").required),
    Field(\.query, .query.asWords("a name and a query").required),
    Field(\.scope, .countedScope),
  ]

  package var name = ""
  package var query = ""
  package var scope: SearchScope?
  /// Whether it takes the place of another search with the same name. That has to be meant, as it is on a command line.
  package var mayReplace = false

  package init() {}
}

extension Parameter<String> {
  package static let watchName = text("name").asWord("a watch's name")
}

package struct AddedWatch: Sendable {
  package let watch: Watch
  /// How many matches count as reported; nil if the same search was watched already.
  package var matchCount: Int?
  package var notices: [Notice] = []

  package var json: JSONObject {
    var object = watch.json
    object.add("matches", matchCount)
    return object
  }
}

extension Services {
  /// By name.
  package func watches() throws(ServiceError) -> [Watch] {
    try readState { try $0.watches() }.map(fixingDates)
  }

  /// What matches now counts as reported.
  package func add(_ asked: WatchRequest) throws(ServiceError) -> AddedWatch {
    let (name, query, scope) = (asked.name.trimmed, asked.query.trimmed, asked.scope)
    guard !query.isEmpty else { throw .mistake(.missing(Parameter.query.signature)) }
    guard Watch.isValid(name: name) else {
      throw .invalidRequest("'\(name)' cannot name a watch; use up to 64 letters, digits and - _ . + #")
    }
    let calendar = calendar
    let fixed = Query.fixingStartDates(in: query, calendar: calendar)
    let request = ParsedSearch(
      try typingErrors { try Query(parsing: fixed, calendar: calendar) }, scope: scope)
    let old = try withState { try $0.watches() }.first { $0.name == name }
    // Starting afresh would swallow what it has yet to report.
    if let old, old.scope == request.scope, old.query == query || fixingDates(of: old).query == fixed {
      return AddedWatch(watch: fixingDates(of: old))
    }
    if let old, !asked.mayReplace { throw .mistake(.watchExists(old)) }
    let (matches, notices) = try withSearcher { searcher in
      var matches = ReportedIds()
      try searcher.withoutMapping { try searcher.forEachMatch(of: request) { matches.insert($0) } }
      return (matches, try searcher.reader.notices(about: request))
    }
    try change {
      try $0.add(WatchedSearch(name: name, query: query, scope: request.scope), matches: matches)
    } as: {
      "\(old == nil ? "added" : "replaced") watch \(name)"
    }
    return AddedWatch(watch: try watch(named: name), matchCount: matches.count, notices: notices)
  }

  package func watch(named name: String) throws(ServiceError) -> Watch {
    try Self.choose(name, among: try watches())
  }

  package func removeWatch(named name: String) throws(ServiceError) {
    _ = try watch(named: name)
    try change {
      try $0.removeWatch(named: name)
    } as: {
      "removed watch \(name)"
    }
  }

  /// A date such as `today..` counts from when the watch was added, or matches would slip out between checks.
  func fixingDates(of watch: Watch) -> Watch {
    var fixed = watch
    fixed.query = Query.fixingStartDates(in: watch.query, calendar: calendar.at(watch.added))
    return fixed
  }

  static func choose(_ name: String, among watches: [Watch]) throws(ServiceError) -> Watch {
    if let watch = watches.first(where: { $0.name == name }) { return watch }
    throw .mistake(.unknownWatch(name, nearest: Spelling.nearest(to: name, among: watches.map(\.name))))
  }
}

extension Watch {
  package var json: JSONObject {
    ["name": name, "query": query, "in": scope.rawValue, "added_at": added]
  }
}
