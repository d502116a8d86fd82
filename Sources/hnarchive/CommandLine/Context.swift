import Basics
import HackerNews
import Interchange
import JSON
import Platform
import Presentation
import Services
import Settings
import Storage

/// What a command works with.
final class Context {
  let arguments: Arguments
  let settings: Settings
  let console: Console
  let calendar: Calendar
  /// With the options that the command line gives.
  let services: Services
  /// Where results go instead of the terminal, if `--format` asks for that.
  private(set) var document: Document?
  private var documentMayBeEmpty = false
  private var mutedCount = 0
  private var isCutByLimit = false
  private var told: [Notice] = []

  init(arguments: Arguments, settings: Settings) {
    self.arguments = arguments
    self.settings = settings
    console = Console(settings: settings)
    calendar = settings.calendar
    let isQuiet = arguments.has("--quiet")
    let statusLine = console.statusLine
    services = Services(settings: settings).applying(arguments).with { options in
      options.onProgress = { if !isQuiet { statusLine.show($0) } }
      options.onDelay = { if !isQuiet { statusLine.say($0.text) } }
    }
  }

  var location: ArchiveLocation { services.location }
  var onProgress: Progress.Listener { services.options.onProgress }
  var wantsJSON: Bool { arguments.has("--json") }
  var isQuiet: Bool { arguments.has("--quiet") }

  func hint(_ text: String) {
    if !isQuiet { console.hint(text) }
  }

  func warn(_ text: String) { hint("hnarchive: warning: \(text)") }

  /// Says in one line what a command has done, for people or as JSON.
  func report(_ text: String, json: JSONObject) throws {
    if wantsJSON || !isQuiet { try answer(text, json: json) }
  }

  /// Prints a line that was asked for, which `--quiet` leaves in.
  func answer(_ text: String, json: JSONObject) throws {
    console.clearProgress()
    if wantsJSON { try console.print(json: json) } else { try console.print(text) }
  }

  func print(json row: some JSONRow) throws {
    try console.print(json: row.json(calendar: calendar, isPlain: arguments.has("--plain")))
  }

  /// Does nothing without `--format`. With `mayBeEmpty`, a document without rows is not printed at all.
  func beginDocument(titled title: String, extraColumn: String? = nil, mayBeEmpty: Bool = false) throws {
    guard let format: DocumentFormat = try arguments.choice("--format") else { return }
    try arguments.forbid(["--json", "--plain"], with: "--format")
    document = Document(format, title: title, extraColumn: extraColumn, calendar: calendar) { [console] in
      console.output
    }
    documentMayBeEmpty = mayBeEmpty
  }

  /// Ends the document, and writes out all that has been printed.
  func flushResults() throws {
    try document?.finish(mayBeEmpty: documentMayBeEmpty)
    document = nil
    try console.output.flush()
  }

  /// Prints an answer's rows, page after page, and its notices as hints.
  func present<Row>(_ answer: Page<Row>, printRow: (Row) throws -> Void) throws {
    try answer.forEachPage { page in
      for notice in page.notices where notice.leadsRows { tell(notice) }
      for row in page.rows { try printRow(row) }
      for notice in page.notices where !notice.leadsRows { tell(notice) }
      noteMuted(page.mutedCount)
    }
  }

  /// As many of the rows as `--limit` allows.
  func limited<Row>(_ rows: some Sequence<Row>) throws -> [Row] {
    let limit = try arguments.limit()
    isCutByLimit = rows.dropFirst(limit).contains { _ in true }
    return Array(rows.prefix(limit))
  }

  /// Gives the notices of a page whose rows are printed in another way.
  func tell<Row>(about page: Page<Row>) {
    tell(page.notices)
    noteMuted(page.mutedCount)
  }

  func tell(_ notices: [Notice]) {
    for notice in notices { tell(notice) }
  }

  /// Adds to what `hintAtWhatIsLeftOut` will say.
  func noteMuted(_ count: Int) { mutedCount += count }

  /// Says what the limit and the mutes kept out of whatever the command listed.
  func hintAtWhatIsLeftOut() {
    if isCutByLimit { tell(.mayHaveMore(nextOffset: nil)) }
    guard mutedCount > 0 else { return }
    hint("Hid \(mutedCount.counting("muted item")); --no-mute shows \(mutedCount == 1 ? "it" : "them").")
  }

  /// Joins the state files of an archive that is reached through a link.
  func uniteStateFiles() {
    do {
      for oldPath in try services.uniteStateFiles() {
        hint("Merged the state file beside the link into \(location.statePath); it is kept as \(oldPath).")
      }
    } catch {
      warn("the state files beside \(location.path) and its target could not be merged: \(error)")
    }
  }

  /// Replaces a file that the user named, unless it is one of the archive's own.
  func write(to path: String, isPrivate: Bool = false, fill: (Output) throws -> Void) throws {
    guard !location.owns(path) else {
      throw Failure.usage("\(path) is part of the archive; write to another file")
    }
    try Files.write(path, isPrivate: isPrivate, fill: fill)
  }

  /// Lets `work` see a stop signal and wind up. The process ends by that signal afterwards.
  func catchingStopSignals<Result>(_ work: () throws -> Result) rethrows -> Result {
    CurrentProcess.catchStopSignals()
    defer {
      console.clearProgress()
      CurrentProcess.releaseStopSignals()
    }
    return try work()
  }

  /// Starts the pager for results that are meant for people.
  func startPager() throws {
    if !wantsJSON, document == nil { try console.startPager() }
  }

  /// Each notice is given once. A script can see for itself that a list is empty, so it is not told.
  private func tell(_ notice: Notice) {
    guard !told.contains(notice) else { return }
    told.append(notice)
    switch notice {
    case .archiveUnreadable: warn(notice.text)
    case .noStories, .caughtUp, .nothingRelated: if !wantsJSON { hint(notice.text) }
    default: hint(notice.text)
    }
  }
}

extension Notice {
  /// Whether it says what the rows are, so that it has to come first.
  fileprivate var leadsRows: Bool {
    switch self {
    case .respelled, .onlyCommentsMatch, .foreignSyntax, .needsOtherScope, .indexIsOutdated, .noMatches,
      .noExactMatches,
      .thinCoverage, .searchedThreadIsPartial, .onlySavedArticlesSearched,
      .archiveUnreadable:
      true
    default: false
    }
  }
}

/// Ends the program with a code, when all that there is to say has been said.
struct SilentExit: Error {
  let kind: Failure.Kind
}

extension Failure {
  init(_ error: ServiceError) {
    switch error.kind {
    case .invalidRequest: self.init(error.description, kind: .usage)
    case .tryLater: self.init(error.description, kind: .tryLater)
    case .notFound, .failed: self.init(error.description)
    }
  }
}
