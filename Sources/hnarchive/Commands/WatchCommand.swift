import Basics
import Interchange
import Presentation
import SearchText
import Services

private enum Action: String, CaseIterable {
  case list, add, remove, check

  var options: [String] {
    switch self {
    case .list: ["--limit"]
    case .add: ["--in"]
    case .remove: []
    case .check: ["--peek", "--format", "--full", "--plain", "--limit"]
    }
  }
}

extension Command {
  static let watch = Command(
    name: "watch", summary: "Save searches, and list what has newly come to match",
    forms: ["add NAME QUERY...", "check [NAME]", "[list]", "remove NAME"],
    details: """
      A match is reported once, whenever it comes to match: synced late, edited, or risen past a points filter. What \
      matches when a watch is added counts as reported. With nothing to report, 'check' prints nothing, so cron sends \
      no mail. Read marks are untouched.
      """,
    keywords: Action.names,
    options: [
      .countedScope, Option("--peek", "Do not record the matches as reported"), .format, .full, .plain,
      .limit,
    ],
    examples: ["watch add sqlite sqlite points:50..", "watch check", "watch check sqlite --format html"],
    takesQuery: true,
    activity: "Searching"
  ) { context in
    let arguments = context.arguments
    let action = try Action.named(arguments.words.first ?? "list", what: "action")
    let foreign = Action.allCases.flatMap(\.options).filter { !action.options.contains($0) }
    try arguments.forbid(foreign, with: "'watch \(action.rawValue)'")
    try arguments.forbid(["--min-points"], with: "a watch; put points:N.. in its query")
    let name = arguments.words[safe: 1]
    switch action {
    case .list: try list(context)
    case .add:
      let query = arguments.words.dropFirst(2).joined(separator: " ").trimmed
      guard let name, !query.isEmpty else { throw arguments.missing("a name and a query") }
      try add(name, query: query, context)
    case .remove:
      try arguments.allowWords(2)
      guard let name else { throw Failure.usage("watch remove needs the watch's name") }
      try context.services.removeWatch(named: name)
      try context.report("Removed the watch \(name).", json: ["name": name, "removed": true])
    case .check:
      try arguments.allowWords(2)
      try check(name, context)
    }
  }
}

private func list(_ context: Context) throws {
  try context.arguments.allowWords(1)
  let watches = try context.limited(try context.services.watches())
  let nameWidth = watches.map { Line($0.name).width }.max() ?? 0
  for watch in watches {
    let line =
      Line(watch.name).padded(to: nameWidth + 2) + Line("\(watch.query)  (in \(watch.scope.rawValue))")
    try context.answer(line.text, json: watch.json)
  }
  if watches.isEmpty, !context.wantsJSON {
    context.hint("No watches yet; 'hnarchive watch add NAME QUERY' makes one.")
  }
}

private func add(_ name: String, query: String, _ context: Context) throws {
  let added = try context.services.addWatch(
    named: name, query: query, scope: try context.arguments.choice("--in"))
  context.tell(added.notices)
  var json = added.watch.json
  json.add("matches", added.matchCount)
  let scope = added.watch.scope == .all ? "stories and comments" : added.watch.scope.rawValue
  let text = added.matchCount.map {
    "Watching \(scope) for '\(query)' as \(name). \($0.counting("match counts", "matches count")) as reported already."
  }
  try context.report(text ?? "Already watching \(scope) for '\(query)' as \(name).", json: json)
}

/// Anything on standard error would make cron send a mail, so only a terminal hears that nothing is new.
private func check(_ name: String?, _ context: Context) throws {
  let first = try context.services.watchNews(named: name, limit: try context.arguments.limit())
  try context.beginDocument(titled: "Hacker News watches", extraColumn: "watch", mayBeEmpty: true)
  let printer = HitPrinter(context, highestId: try context.services.highestId())
  var reported = CatchupReceipt()
  try first.forEachPageReadingAhead { page in
    for news in page.rows {
      try printer.print(news, extra: news.watch.name)
      reported.add(.watch(news))
    }
    context.tell(page.notices)
    if context.console.isTerminal { context.noteMuted(page.mutedCount) }
  }
  if reported.count == 0, context.console.isTerminal, !context.wantsJSON { context.hint("Nothing new.") }
  // Nothing is recorded unless it was written.
  try context.flushResults()
  if !context.arguments.has("--peek") { try context.services.markRead(reported) }
}
