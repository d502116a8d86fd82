import Basics
import HTTP

/// The addresses that the feed key opens.
enum FeedRoute {
  case search, day, bookmarks, catchup, replies
  case siteFeed(name: String)
  case watch(name: String)

  init?(_ request: Request) {
    switch request.segments {
    case ["search.atom"]: self = .search
    case ["day.atom"]: self = .day
    case ["bookmarks.atom"]: self = .bookmarks
    case ["catchup.atom"]: self = .catchup
    case ["replies.atom"]: self = .replies
    case let segments where segments.first == "watch" || segments.first == "feed":
      guard let name = segments.dropFirst().joined(separator: "/").removingSuffix(".atom") else { return nil }
      self = segments.first == "watch" ? .watch(name: name) : .siteFeed(name: name)
    default: return nil
    }
  }
}
