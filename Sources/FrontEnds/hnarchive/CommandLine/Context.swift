import Basics
import Documents
import HackerNews
import JSON
import Platform
import Services
import Settings

/// What a command works with.
final class Context {
  let arguments: Arguments
  let settings: Settings
  let console: Console
  let calendar: LocalCalendar
  /// With the options that the command line gives.
  let services: Services
  /// Where rows go instead of the terminal, while `printResults` runs for a format that has them.
  private(set) var document: Document?
  /// Nil for text.
  let format: Format?
  /// What follows the list, with `--with-comments`.
  var enclosures: Enclosures?
  private let outputPath: String?
  private var mutedCount = 0
  private var isCutByLimit = false
  private var told: [Notice] = []

  init(arguments: Arguments, formats: [Format], settings: Settings) throws {
    self.arguments = arguments
    self.settings = settings
    outputPath = formats.isEmpty ? nil : try arguments.outputPath
    format = try arguments.format(among: formats, writingTo: outputPath)
    console = Console(settings: settings, printsToFile: outputPath != nil)
    calendar = settings.calendar
    services = Services(settings: settings).applying(arguments).with {
      [statusLine = console.statusLine] options in
      guard !arguments.has(.quiet) else { return options.onDelay = { _ in } }
      options.onProgress = { statusLine.show($0) }
      options.onDelay = { statusLine.say($0.text) }
      options.onRemark = { statusLine.say($0.text) }
    }
  }

  /// `limits` are the options that make no sense without `--with-comments`.
  func prepareForDocument(limitedBy limits: [Signature]) throws {
    if format == .epub { try requireBinaryDestination() }
    enclosures = try arguments.chapters(limitedBy: limits).map { Enclosures($0, services: services) }
    guard enclosures == nil || format.map(Enclosures.formats.contains) == true else {
      throw Failure.usage("--with-comments needs --format html, markdown or epub")
    }
  }

  var wantsJSON: Bool { format == .json }
  var isQuiet: Bool { arguments.has(.quiet) }
  var isPlain: Bool { arguments.has(.plain) }

  func hint(_ text: String) {
    if !isQuiet { console.hint(text) }
  }

  func requireBinaryDestination() throws {
    guard try console.isTerminal && arguments.outputPath == nil else { return }
    throw Failure.usage("an EPUB is not text for a terminal; add --output FILE")
  }

  func warn(_ text: String) { hint(Remark.warning(text).text) }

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
    try console.print(json: row.json(calendar: calendar, isPlain: isPlain))
  }

  /// Has `print` print the results in the format and to the place that were asked for. Afterwards they are all written.
  ///
  /// With a title, Markdown, HTML and CSV go through `document`. With `mayBeEmpty`, one without rows is not printed at
  /// all. A file is private unless it `isPublic`, as results show what the user has read and kept.
  func printResults(
    titled title: String? = nil, of days: ClosedRange<Day>? = nil, extraColumn: String? = nil,
    hasComments: Bool = true,
    mayBeEmpty: Bool = false, isPublic: Bool = false,
    _ print: () throws -> Void
  ) throws {
    func printAll() throws {
      if let title, let format {
        // A shelf shows only titles, so a book's says which day's it is.
        let dated = format == .epub ? "\(title), \(days?.spelled ?? calendar.today.description)" : title
        document = Document(
          format, title: dated, extraColumn: extraColumn, hasComments: hasComments, enclosing: enclosures,
          calendar: calendar
        ) { [console] in
          console.output
        }
      }
      try print()
      try document?.finish(mayBeEmpty: mayBeEmpty && (format != .epub || outputPath == nil))
      try console.output.flush()
      hintAtWhatTheBookLacks()
    }
    guard let outputPath else { return try printAll() }
    try write(to: outputPath, isPrivate: !isPublic) { try console.redirected(to: $0, printAll) }
    if arguments.has(.json) {
      try console.print(json: ["path": outputPath] as JSONObject)
    } else if !isQuiet {
      try console.print("Wrote \(outputPath).")
    }
  }

  /// With `--fetch`, runs a sync before a command reads. If that fails, the command shows what there is, and
  /// then exits with 75.
  func fetchIfAsked(_ request: FetchRequest, then read: () throws -> Void) throws {
    guard arguments.has(.fetch) else { return try read() }
    let trouble = try services.fetchFirst(request)
    console.clearProgress()
    CurrentProcess.endIfSignalled()
    do {
      try read()
    } catch let error as ServiceError where error.kind == .notFound && trouble != nil {
      // That nothing could be read follows from the failed fetch, which is the cause to name.
    }
    if let trouble { throw trouble }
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
    let limit = try arguments[.limit] ?? .max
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

  /// Replaces a file that the user named, unless it is one of the archive's own.
  func write(to path: String, isPrivate: Bool = false, fill: (Output) throws -> Void) throws {
    guard !services.owns(path) else {
      throw Failure.usage("\(path) is part of the archive; write to another file")
    }
    try Files.write(path, isPrivate: isPrivate, fill: fill)
  }

  /// Starts the pager for results that are meant for people.
  func startPager() throws {
    if format == nil { try console.startPager() }
  }

  /// Each notice is given once. A script can see for itself that a list is empty, so it is not told.
  private func tell(_ notice: Notice) {
    guard !told.contains(notice) else { return }
    told.append(notice)
    switch notice {
    case .archiveUnreadable: warn(notice.text)
    case .noStories, .caughtUp, .nothingRelated, .noAnswers: if !wantsJSON { hint(notice.text) }
    default: hint(notice.text)
    }
  }
}

extension Remark {
  fileprivate var text: String {
    switch self {
    case .hint(let text): text
    case .warning(let text): "hnarchive: warning: " + text
    }
  }
}

extension Notice {
  /// Whether it says what the rows are, so that it has to come first.
  fileprivate var leadsRows: Bool {
    switch self {
    case .respelled, .commentsMatch, .strongerStoriesLead, .fewComments, .foreignSyntax, .needsOtherScope,
      .indexIsOutdated, .noMatches,
      .noExactMatches, .thinCoverage, .searchedThreadIsPartial, .onlySavedArticlesSearched,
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
