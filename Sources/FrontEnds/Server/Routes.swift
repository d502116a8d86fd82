import Basics
import HTTP
import HackerNews

extension Visit {
  /// Answers a GET, which changes nothing.
  func read() throws -> Response {
    let segments = request.segments
    let rest = segments.dropFirst().joined(separator: "/").nonEmpty
    switch (segments.first, rest) {
    case (nil, _): return response(try daysPage(date: nil))
    case ("day", let date?): return response(try daysPage(date: date))
    case ("day", nil):
      let path = arguments.text(of: .date).map { "/day/" + $0.percentEncoded() } ?? "/"
      return .redirect(to: address.without(.date).at(path).description)
    case ("feed", let name): return response(try feedPage(named: name ?? Feed.top.rawValue))
    case ("catchup", nil): return response(try catchupPage())
    case ("bookmarks", nil): return response(try bookmarksPage())
    case ("bookmarks", "edit"): return response(try bookmarkEditor())
    case ("bookmarks", "export"): return try bookmarkExport()
    case ("watches", nil): return response(try watchesPage())
    case ("mutes", nil): return response(try mutesPage())
    case ("search", nil): return try search()
    case ("answers", nil): return response(try answersPage())
    case ("trend", nil): return try trend()
    case ("top", let name): return response(try topPage(listing: name))
    case ("item", nil): return response(try threadPage())
    case ("user", nil): return response(try memberPage())
    case ("article", nil): return response(try articlePage())
    case ("related", nil): return response(try relatedPage())
    case ("status", nil): return response(try statusPage())
    case ("download", nil): return try download()
    case ("fetching", nil): return try fetching()
    case ("kept", nil): return response(keptPage())
    case ("keys", nil): return response(keysPage())
    default: break
    }
    guard FormAction.Kind(path: address.path) == nil else {
      throw Refusal(.methodNotAllowed, "this address takes a form")
    }
    throw Refusal(.notFound, "there is no page at \(address.path)")
  }
}
