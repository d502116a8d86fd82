import Archive
import Basics
import HackerNews
import JSON
import Presentation
import SearchText

extension Command {
  static let search = Command(
    name: "search", summary: "Search titles, story texts and comments",
    forms: ["QUERY...", "-i [QUERY]", "--stdin"],
    details: """
      All words must match, whole and in any case. Also: word*, "a phrase", -word, a OR b, by:NAME, \
      site:github.com, story:ID, type:story|ask|show|job|poll|comment, points:100.., comments:50..200, date:DATE, \
      is:read|unread|bookmarked|dead, tag:NAME, or a pasted URL. A minus excludes a filter too.
      """,
    options: [
      Option("--in", choices: SearchRequest.Scope.names, "What to search (default: stories)"),
      Option(
        "--sort", choices: SearchRequest.Order.names, "The order (default: popular for stories, else recent)"),
      Option("--min-points", value: "N", "Only stories with N points or more, or their comments"),
      Option("--since", value: "DATE", "Only from this day on"),
      Option("--until", value: "DATE", "Only up to this day"),
      Option("--prefix", "Take the last word as unfinished"),
      Option("--count", "Print only the number of matches"),
      Option("--limit", value: "N", "List at most N (default: 30); 0 lists all"),
      Option("--offset", value: "N", "Skip the first N"),
      Option("--interactive", short: "-i", "Search as you type, in the reader"),
      Option("--stdin", "Answer one unfinished query a line with one line of JSON"), .removed,
    ],
    examples: [
      "search rust async", "search '\"type system\"' by:pg --in comments",
      "search site:github.com points:500.. date:2024",
    ],
    takesQuery: true
  ) { context in
    if context.arguments.has("--interactive") { return try context.searchInReader() }
    let search = try SearchRun(context)
    guard context.arguments.has("--stdin") else {
      return try search.answer(context.arguments.words.joined(separator: " "))
    }
    try context.arguments.forbid(["--count"], with: "--stdin")
    try search.serve()
  }
}

struct SearchRun {
  private let context: Context
  private let scope: SearchRequest.Scope?
  private let order: SearchRequest.Order?
  private let limit: Int
  private let offset: Int
  /// What the flags ask for, on top of any query.
  private var filters = Query()

  init(_ context: Context) throws {
    let arguments = context.arguments
    self.context = context
    scope = try arguments.choice("--in")
    order = try arguments.choice("--sort")
    limit = try arguments.limit(default: 30)
    offset = try arguments.number("--offset") ?? 0
    if let points = try arguments.number("--min-points"), points > 0 {
      filters.require(.points(points...Int.max))
    }
    if let days = try arguments.period(in: context.calendar) {
      filters.require(.time(context.calendar.times(of: days)))
    }
  }

  func answer(_ text: String) throws {
    let isUnfinished = context.arguments.has("--prefix")
    guard isUnfinished || !text.trimmed.isEmpty || !filters.clauses.isEmpty else {
      throw context.arguments.missing("a query")
    }
    var request = try request(text, isUnfinished: isUnfinished)
    let searcher = try context.searcher()
    if context.arguments.has("--count") {
      let count = try searcher.count(request)
      return try context.report(String(count), json: ["count": count])
    }
    var result = try searcher.search(request)
    if result.ids.isEmpty, offset == 0, !context.wantsJSON {
      guard let miss = try searcher.nearMiss(for: request) else {
        context.hint("Nothing matches.")
        return try hintAtThinCoverage(of: request, library: searcher.library)
      }
      let shown = miss.request.query.source
      if case .without(let word) = miss.kind {
        context.hint("Nothing matches '\(text)'. Showing '\(shown)', without '\(word)'.")
      } else {
        context.hint("Nothing matches '\(text)'. Showing '\(shown)' instead.")
      }
      try hintAtThinCoverage(of: request, library: searcher.library)
      (request, result) = (miss.request, miss.result)
    }
    try context.printHits(result.ids, of: request, library: searcher.library)
    if let window = result.rankedComments {
      context.hint(
        "Only the newest \(window.grouped) matching comments are ranked; older ones follow, newest first.")
    }
    if result.ids.count == limit, context.console.isTerminal, !context.wantsJSON {
      context.hint("There may be more: --offset \(offset + limit), or --limit 0 for all.")
    }
  }

  /// Words on the command line apply to every query that is read.
  func serve() throws {
    let searcher = try context.searcher()
    let standing = try Query(
      parsing: context.arguments.words.joined(separator: " "), calendar: context.calendar)
    while let text = readLine() {
      var reply: JSONObject = ["query": text]
      do {
        var request = try request(text, standing: standing, isUnfinished: true)
        (request.isTyping, request.allowsApproximation) = (true, offset == 0)
        let result = try searcher.search(request)
        let highlighter = Highlighter(request.query)
        reply.add("exact", result.isExact)
        if case let hidden = searcher.library.mutes.takeHiddenCount(), hidden > 0 {
          reply.add("muted", hidden)
        }
        reply.add(
          "hits",
          try searcher.library.entries(result.ids).map {
            try context.json(
              of: $0, snippet: searcher.library.snippet(of: $0.item, in: request.scope, highlighter),
              searcher.library)
          })
      } catch let failure as Failure where failure.kind == .usage {
        reply = ["query": text, "exact": true, "hits": [Int](), "error": failure.description]
      }
      try context.console.print(json: reply)
      try context.console.output.flush()
    }
  }

  private func request(_ text: String, standing: Query = Query(), isUnfinished: Bool) throws -> SearchRequest
  {
    let typed = try Query(parsing: text, calendar: context.settings.calendar, isUnfinished: isUnfinished)
    var request = SearchRequest(
      Query(clauses: standing.clauses + typed.clauses + filters.clauses), scope: scope, order: order)
    (request.limit, request.offset) = (limit, offset)
    return request
  }

  /// Says so if too little of the period is archived for an empty result to mean much.
  private func hintAtThinCoverage(of request: SearchRequest, library: Library) throws {
    guard request.scope != .articles else {
      return context.hint("Only saved articles are searched; 'hnarchive sync --articles' saves more.")
    }
    var period: ClosedRange<Day>? = Day.all
    var minPoints = 0
    for case let term? in request.query.clauses.map(\.onlyTerm) where !term.isNegated {
      if case .time(let times) = term.condition {
        period = period?.intersection(ClosedRange(touching: times))
      }
      if case .points(let range) = term.condition { minPoints = max(minPoints, range.lowerBound) }
      if case .story(let id) = term.condition {
        guard try library.discussion(around: id)?.lacksItems != false else { return }
        return context.hint("That thread is not wholly archived; 'hnarchive sync \(id)' gets it.")
      }
    }
    guard let days = period?.intersection(Day.launch...max(.launch, Day(utc: context.calendar.now))) else {
      return
    }
    let storiesOnly = request.scope == .stories
    let covered = try library.coverage(of: days).count {
      storiesOnly ? $0.hasStories(from: minPoints) : $0.hasEverything
    }
    guard covered < days.count else { return }
    let command =
      "hnarchive sync \(period == Day.all ? "--all" : "--day " + days.spelled)\(storiesOnly ? " --stories-only" : "")"
    context.hint(
      "The archive covers too little to be sure: it has all \(storiesOnly ? "stories" : "comments") for "
        + "\(covered.grouped) of \(days.count.counting("day")). '\(command)' gets the rest.")
  }
}

extension Context {
  /// Prints stories and comments with what made them match.
  func printHits(_ ids: [Int], of request: SearchRequest, library: Library) throws {
    let highlighter = Highlighter(request.query)
    console.theme.highlighter = highlighter
    let layout = ListLayout(theme: console.theme, highestId: ids.max() ?? 0, showsDates: true)
    try page()
    if !wantsJSON, !ids.isEmpty { try console.print(layout.header) }
    for id in ids {
      guard let entry = try library.entry(id) else { continue }
      let snippet = try library.snippet(of: entry.item, in: request.scope, highlighter)
      if wantsJSON {
        try console.print(json: try json(of: entry, snippet: snippet, library))
      } else {
        let excerpt = snippet == entry.item.plainTitle ? nil : snippet.nonEmpty
        try console.print(
          layout.rows(entry, story: try entry.item.story.flatMap(library.item), excerpt: excerpt))
      }
    }
  }

  fileprivate func json(of entry: Entry, snippet: String, _ library: Library) throws -> JSONObject {
    var json = entry.json(calendar: calendar)
    json.add("snippet", snippet)
    json.add("story_title", try entry.item.story.flatMap(library.item)?.title)
    return json
  }
}
