import Basics
import HackerNews
import JSON
import Platform
import SearchText
import Services

extension Command {
  static let search = Command(
    name: "search", summary: "Search titles, story texts and comments",
    forms: ["QUERY...", "-i [QUERY]", "--stdin"],
    details: """
      All words must match, whole and in any case. Also: word*, "a phrase", -word, a OR b, (a b) OR (c d), -(a b), \
      title:WORD, by:NAME, site:github.com/rust-lang, story:ID, thread:WORD, type:story|ask|show|job|poll|comment, \
      points:100.., comments:50..200, date:DATE, is:read|unread|bookmarked|dead|toplevel, tag:NAME, or a pasted URL. \
      A minus excludes a filter too. If there are few hits, loose ones follow, except in JSON.
      """,
    options: [
      Option("--in", choices: SearchRequest.Scope.names, "What to search (default: stories)"),
      Option(
        "--sort", choices: SearchRequest.Order.names, "The order (default: popular for stories, else recent)"),
      Option("--loose", "Rank by fit: in any form or spelling, and by meaning if that is on"),
      Option("--exact", "Show no loose hits, and correct no spelling"),
      Option("--min-points", value: "N", "Only stories with N points or more, or their comments"),
      Option("--since", value: "DATE", "Only from this day on"),
      Option("--until", value: "DATE", "Only up to this day"),
      Option("--prefix", "Take the last word as unfinished"),
      Option("--count", "Print only the number of matches"),
      Option("--limit", value: "N", "List at most N (default: 30); 0 lists all"),
      Option("--offset", value: "N", "Skip the first N"),
      Option("--interactive", short: "-i", "Search as you type, in the reader"), .readerFetch,
      Option("--stdin", "Answer one unfinished query a line with one line of JSON"), .removed, .full, .format,
      .plain,
    ],
    examples: [
      "search rust async", "search '\"type system\"' by:pg --in comments",
      "search --loose nypd parking tickets", "search site:github.com points:500.. date:2024",
    ],
    takesQuery: true,
    activity: "Searching"
  ) { context in
    let arguments = context.arguments
    for form in ["--interactive", "--stdin", "--count"] where arguments.has(form) {
      try arguments.forbid(["--format", "--full"], with: form)
    }
    if arguments.has("--interactive") { return try context.searchInReader() }
    try arguments.forbid(["--fetch"], with: "a search outside the reader")
    let form = try SearchForm(
      text: arguments.words.joined(separator: " "), arguments, calendar: context.calendar)
    try arguments.has("--stdin") ? answerKeystrokes(form, context) : answer(form, context)
  }
}

private func answer(_ form: SearchForm, _ context: Context) throws {
  if form.progress == .finished, form.isBlank {
    throw context.arguments.missing("a query")
  }
  let request = try form.request(calendar: context.calendar)
  let services = context.services
  if context.arguments.has("--count") {
    let counted = try services.count(request)
    try context.answer(String(counted.rows[0]), json: ["count": counted.rows[0]])
    return context.tell(about: counted)
  }
  let bends = !context.arguments.has("--exact")
  try context.beginDocument(titled: "Search: " + form.text)
  // A document does not say that its query was respelled, and CSV has no heading for loose hits.
  try context.present(
    context.wantsJSON || context.document != nil
      ? services.search(request) : services.searchHelpfully(request, bends: bends))
}

/// Words on the command line apply to every query that is read.
private func answerKeystrokes(_ given: SearchForm, _ context: Context) throws {
  try context.arguments.forbid(["--count"], with: "--stdin")
  let services = context.services
  try services.prepareForSearching()
  context.console.stopTicking()
  var form = given
  form.standing = try Query(parsing: given.text, calendar: context.calendar)
  form.progress = .typing
  // A character has up to four bytes, so the start of a longer line is refused as any long query is.
  var lines = LineReader(STDIN_FILENO, byteLimit: 4 * (Query.characterLimit + 1))
  while let line = try lines.next() {
    let text = String(bytes: line.bytes)
    form.text = text
    // The time zone and the day may have changed, and with them the command line's dates.
    let calendar = services.calendar
    form.standing = try Query(parsing: given.text, calendar: calendar)
    form.times = try context.arguments.period(in: calendar).map(calendar.times)
    do {
      let hits = try services.search(form.request(calendar: calendar)).page.whole()
      try context.console.print(
        json: hits.json(query: text, calendar: calendar, isPlain: context.arguments.has("--plain")))
      context.tell(hits.notices.filter(\.concernsEveryKeystroke))
    } catch let error as ServiceError where error.kind == .invalidRequest {
      try context.console.print(json: error.json(query: text))
    }
    try context.console.output.flush()
  }
}

extension Notice {
  fileprivate var concernsEveryKeystroke: Bool {
    switch self {
    case .mayHaveMore, .thinCoverage(days: nil, _, _, _): true
    default: false
    }
  }
}
