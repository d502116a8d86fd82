import Basics
import Services
import TerminalText

extension Command {
  static let watch = Command(
    name: "watch", summary: "Save searches, and list what has newly come to match",
    forms: ["add NAME QUERY...", "check [NAME]", "[list]", "remove NAME"],
    details: """
      A match is reported once, whenever it comes to match: synced late, edited, or risen past a points filter. What \
      matches when a watch is added counts as reported. With nothing to report, 'check' prints nothing, so cron sends \
      no mail. Read marks are untouched.
      """,
    examples: ["watch add sqlite sqlite points:50..", "watch check", "watch check sqlite --format html"],
    activity: "Searching"
  ) {
    Variant(action: "list", taking: [Signature](.limit), run: list)
    Variant(action: "add", WatchRequest.self, run: add)
    Variant(action: "remove", taking: [Signature](.watchName)) { context in
      let name = try context.arguments.value(of: .watchName)
      try context.services.removeWatch(named: name)
      try context.report("Removed the watch \(name).", json: ["name": name, "removed": true])
    }
    Variant(action: "check", WatchNewsRequest.self, and: [Signature](peek), formats: .documents, run: check)
  }
}

private let peek = Parameter.flag("peek", "Do not record the matches as reported")

private func list(_ context: Context) throws {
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

private func add(_ asked: WatchRequest, _ context: Context) throws {
  var request = asked
  request.mayReplace = true
  let added = try context.services.add(request)
  context.tell(added.notices)
  let scope = added.watch.scope == .all ? "stories and comments" : added.watch.scope.rawValue
  let what = "\(scope) for '\(request.query.trimmed)' as \(added.watch.name)"
  let text = added.matchCount.map {
    "Watching \(what). \($0.counting("existing match", "existing matches")) will not be reported."
  }
  try context.report(text ?? "Already watching \(what).", json: added.json)
}

/// Anything on standard error would make cron send a mail, so only a terminal hears that nothing is new.
private func check(_ request: WatchNewsRequest, _ context: Context) throws {
  let first = try context.services.watchNews(request)
  let printer = HitPrinter(context, highestId: try context.services.highestId())
  var reported = CatchupReceipt()
  try context.printResults(titled: "Hacker News watches", extraColumn: "watch", mayBeEmpty: true) {
    try first.forEachPageReadingAhead { page in
      for news in page.rows {
        try printer.print(news, extra: news.watch.name)
        reported.add(.watch(news))
      }
      context.tell(page.notices)
      if context.console.isTerminal { context.noteMuted(page.mutedCount) }
    }
  }
  if reported.count == 0, context.console.isTerminal, !context.wantsJSON { context.hint("Nothing new.") }
  // Nothing is recorded unless it was written.
  if !context.arguments.has(peek) { try context.services.markRead(reported) }
}
