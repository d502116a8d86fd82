import Basics
import HTTP

/// The addresses that the feed key opens.
enum FeedRoute {
  case search, day, bookmarks
  case watch(name: String)

  init?(_ request: Request) {
    switch request.segments {
    case ["search.atom"]: self = .search
    case ["day.atom"]: self = .day
    case ["bookmarks.atom"]: self = .bookmarks
    case let segments where segments.first == "watch":
      guard let name = segments.dropFirst().joined(separator: "/").removingSuffix(".atom") else { return nil }
      self = .watch(name: name)
    default: return nil
    }
  }
}
