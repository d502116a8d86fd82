import Account
import Basics
import Platform
import Reader
import Services

extension Command {
  static let browse = Command(
    name: "browse", summary: "Open the full-screen reader, as hnarchive alone does", forms: ["[ID]"],
    details: "With an id, it opens at that story or comment. In the reader, ? lists the keys.",
    examples: ["browse", "browse 8863"]
  ) {
    Variant(
      taking: [Signature](.id, .minPoints.explained("Start with this threshold"), .readerFetch, .noMute)
    ) { context in
      try context.arguments.forbid([Signature](.minPoints), with: .id)
      guard let id = try context.arguments[.id] else { return try context.openReader(at: .lists) }
      let open = { try context.openReader(at: .thread(id)) }
      let isArchived = (try? context.services.wholeThread(containing: id))?.lacksItems == false
      try isArchived || !hasTerminal ? open() : context.fetchIfAsked(.threads(around: [id]), then: open)
    }
  }
}

extension Parameter<Bool> {
  static let readerFetch = fetch.explained(
    "In the reader, fetch a thread that is not archived when it is opened")
}

/// Whether both the keyboard and the screen are a terminal.
var hasTerminal: Bool { isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 }

extension Context {
  /// Flags that filter become part of the query, where they can be seen and changed.
  func searchInReader(_ request: SearchRequest) throws {
    let filters = [
      arguments.has(.minPoints) ? "points>=\(request.minPoints) " : nil,
      try request.period.days(in: calendar).map { "date:\($0.spelled) " },
    ]
    try openReader(
      at: .search(
        filters.compactMap(\.self).joined() + request.text, scope: request.scope, order: request.order))
  }

  fileprivate func openReader(at start: Navigator.Start) throws {
    guard !wantsJSON else { throw Failure.usage("--json cannot be used with the reader") }
    guard hasTerminal else {
      throw Failure.usage("the reader needs a terminal; 'day', 'search' and 'show' work without one")
    }
    try services.prepareForBrowsing()
    var options = ReaderOptions(theme: console.theme)
    // Without colour there are still bold, underline and reverse.
    if !options.theme.isStyled { options.theme.accent = .none }
    options.theme.isStyled = true
    options.isCompact = settings.isOn(.compact)
    options.minPoints = try arguments[.minPoints]
    options.fetchesOnOpening = arguments.has(.fetch)
    console.stopTicking()
    // From here on, a message on standard error would land in the middle of the screen.
    try ReaderLoop.run(start, services: services.silent, options: options, account: accountActions)
  }

  private var accountActions: AccountActions {
    AccountActions { [settings] asked, id in
      let (mark, isOn): (Member.Mark, Bool) =
        switch asked {
        case .vote(let isOn): (.vote, isOn)
        case .favorite(let isOn): (.favorite, isOn)
        }
      return mark.outcome(
        on: id, isOn: isOn, hasChanged: try Member(settings: settings).set(mark, on: id, to: isOn))
    } post: { [self] parent in
      let composer = try Composer(self)
      // Ctrl-C gives up the post, and not the reader.
      defer {
        if CurrentProcess.stopSignal == SIGINT {
          CurrentProcess.forgetStopSignal()
          CurrentProcess.catchStopSignals()
        }
      }
      do {
        return try parent.map(composer.reply) ?? composer.submit(nil, title: nil)
      } catch  where CurrentProcess.stopSignal == nil {
        // The status line has no room for what the user has to know now.
        Console.report(error)
        _ = try Keyboard.answer(to: "Press Enter to go back. ")
        throw error
      }
    }
  }
}
