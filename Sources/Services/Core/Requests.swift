import Basics
import HackerNews
import SearchText

// What each flag means for a request, for every front end.

extension DayRequest {
  package init(_ span: Span, _ parameters: some Parameters) throws(Failure) {
    self.init(span, minPoints: try parameters.number("--min-points"))
    top = parameters["--top"] == nil ? nil : try parameters.limit("--top")
    unreadOnly = parameters.has("--unread")
    order = try parameters.choice("--sort") ?? .points
    limit = try parameters.limit()
  }
}

extension RankingFilter {
  package init(_ parameters: some Parameters) throws(Failure) {
    self.init()
    minPoints = try parameters.number("--min-points")
    unreadOnly = parameters.has("--unread")
    top = try parameters.limit("--top")
    limit = try parameters.limit()
  }
}

extension CatchupRequest {
  package init(_ parameters: some Parameters, calendar: Calendar) throws(Failure) {
    self.init(minPoints: try parameters.number("--min-points"))
    since = try parameters["--since"].map(calendar.days)?.lowerBound
    limit = try parameters.limit()
    top = try parameters.limit("--top")
  }
}

extension SearchForm {
  package init(text: String, _ parameters: some Parameters, calendar: Calendar) throws(Failure) {
    self.init(text: text)
    isLoose = parameters.has("--loose")
    if isLoose {
      try parameters.forbid(["--sort", "--count", "--exact"], with: parameters.spelling(of: "--loose"))
    }
    if parameters.has("--prefix") { progress = .unfinished }
    scope = try parameters.choice("--in")
    order = try parameters.choice("--sort")
    limit = try parameters.limit(default: limit)
    offset = try parameters.number("--offset") ?? 0
    minPoints = try parameters.number("--min-points") ?? 0
    times = try parameters.period(in: calendar).map(calendar.times)
  }
}

extension ThreadRequest {
  package init(id: Int, _ parameters: some Parameters) throws(Failure) {
    self.init(id: id)
    depth = try parameters.number("--depth") ?? .max
    limit = try parameters.limit()
    onlyUnread = parameters.has("--new")
    showsDead = parameters.has("--dead")
  }
}

extension MemberRequest {
  package init(name: String, _ parameters: some Parameters) throws(Failure) {
    self.init(name: name)
    scope = try parameters.choice("--in") ?? .all
    offset = try parameters.number("--offset") ?? 0
    limit = try parameters.limit()
  }
}

extension TrendRequest {
  package init(queries: [String], _ parameters: some Parameters, calendar: Calendar) throws(Failure) {
    self.init(queries: queries)
    try parameters.forbid(["--min-points"], with: "a trend; put points:N.. in each query")
    length = try parameters.choice("--by")
    scope = try parameters.choice("--in")
    since = try parameters["--since"].map(calendar.days)?.lowerBound
    until = try parameters["--until"].map(calendar.days)?.upperBound
  }
}

extension Services {
  /// With the options that every request takes.
  package func applying(_ parameters: some Parameters) -> Services {
    with { options in
      options.appliesMutes = !parameters.has("--no-mute")
      options.revealsRemoved = parameters.has("--removed")
    }
  }
}
