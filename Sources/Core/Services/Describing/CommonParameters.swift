import HackerNews
import SearchText

// The parameters that several operations take.

extension Parameter<Int> {
  package static let id = Self("id", .id, as: "ID", "The item's id") { text, _ in try Item.id(from: text) }
    .asWord("an item id").required
  package static let limit = number("limit", "List at most N; 0 lists all", zeroMeansAll: true)
    .forTools("At most so many entries; a long answer is paged anyway")
  package static let offset = number("offset", "Skip the first N").forTools("Skip so many entries")
  package static let top = number("top", "Only each day's N highest", zeroMeansAll: true)
    .forTools("Only each day's so many highest")
  package static let minPoints = number("min_points", "Only stories with N points or more")
    .forTools("Only stories with so many points or more")
}

extension Parameter<[Int]> {
  package static let ids = Parameter<Int>("ids", .id, as: "ID", "") { text, _ in try Item.id(from: text) }
    .repeated.asWords("an item id")
}

extension Parameter<Day> {
  package static let since = Self("since", as: "DATE", "Only from this day on") { try $1.days($0).lowerBound }
    .forTools("From this date on: 2024-05-01, 2024-05, 2024, 3d, 2w, 6m or 1y")
  package static let until = Self("until", as: "DATE", "Only up to this day") { try $1.days($0).upperBound }
    .forTools("Up to this date")
}

extension Parameter<String> {
  package static let query = text("query").asWords("a query")
}

extension Parameter<SearchScope> {
  package static let scope = choice("in", "What to search (default: stories)")
  package static let countedScope = choice(
    "in", among: [.stories, .comments, .all], "What to look in (default: stories)"
  ).forTools("What to look in")
}

extension Parameter<Bool> {
  package static let unread = flag("unread", "Only unread stories").forTools(
    "Only stories that the user has not read")
  package static let full = flag("full", "Show each hit's whole text").forTools(
    "Give whole texts instead of excerpts")
  package static let noMute = flag("no_mute", "List what mutes would hide").forTools(
    "Include what the user has muted")
  package static let removed = flag("removed", "Include what authors deleted after it was archived").forTools(
    nil)
}

extension Parameter<Double> {
  package static let maxTime = duration("max_time", "Stop cleanly after 90s, 10m or 2h")
}

extension Parameter<Timestamp.FieldOrder> {
  static let dateOrder = choice("date_order", "Whether 5/6/2016 is month or day first")
}

extension Services {
  /// With the options that are no part of any one request.
  package func applying(_ arguments: Arguments) -> Services {
    with { options in
      options.appliesMutes = !arguments.has(.noMute)
      options.revealsRemoved = arguments.has(.removed)
    }
  }
}
