import Basics
import JSON
import Platform
import Settings
import TerminalText

/// Results on standard output, through a pager where that suits; everything else on standard error.
final class Console {
  let isTerminal: Bool
  var theme: Theme
  let statusLine = StatusLine()

  private var destination = Output(descriptor: STDOUT_FILENO, name: "standard output")
  private let environment: [String: String]
  private var pager: Subprocess?
  /// Hints that wait until the pager has given the screen back.
  private var heldHints: [String] = []
  private var isTicking = false
  /// What is left of the pager's first screen, in rows of so many columns.
  private var firstScreen: (rows: Int, columns: Int)?

  init(settings: Settings, printsToFile: Bool) {
    isTerminal = destination.isTerminal && !printsToFile
    environment = settings.environment
    theme = Theme(calendar: settings.calendar)
    theme.glyphs = TerminalLocale.isUnicode(environment: environment) ? .unicode : .ascii
    theme.isStyled = settings.usesColor(onTerminal: isTerminal)
    theme.accent = Accent(rawValue: settings[.accent]) ?? .none
    theme.dimsRead = settings.isOn(.dimRead)
    if case let width = settings.number(.width), width > 0 {
      theme.width = max(20, width)
    } else {
      theme.width = isTerminal ? destination.columns ?? 80 : nil
    }
  }

  /// Where results go. Once there are some, the screen may be another program's.
  var output: Output {
    stopTicking()
    return destination
  }

  /// Whether the user may quit the pager before the last line printed has been on screen.
  var isPastFirstScreen: Bool { (firstScreen?.rows ?? 0) < 0 }

  func print(_ text: String = "") throws { try print(Line(text)) }
  func print(_ line: Line) throws {
    if let (rows, columns) = firstScreen, rows >= 0 {
      firstScreen = (rows - max(1, (line.width + columns - 1) / columns), columns)
    }
    try output.line(theme.render(line))
  }
  func print(_ lines: [Line]) throws { for line in lines { try print(line) } }
  func print(json: some JSONWritable) throws { try output.line(json.jsonBytes) }

  func redirected(to file: Output, _ print: () throws -> Void) rethrows {
    let standard = destination
    destination = file
    defer { destination = standard }
    try print()
  }

  /// Sends the results that follow through `$PAGER`, if they are for a terminal.
  func startPager() throws {
    stopTicking()
    let command = environment["PAGER"] ?? "if command -v less >/dev/null; then exec less; else exec cat; fi"
    guard isTerminal, pager == nil, !command.isEmpty, command != "cat", environment["TERM"] != "dumb" else {
      return
    }
    try output.flush()
    // The pager keeps the last row for its prompt.
    firstScreen = ((destination.rows ?? 24) - 1, destination.columns ?? 80)
    // Unless the user has said otherwise, less shows colours and leaves short output on the screen.
    pager = try Subprocess(script: "export LESS=\"${LESS--FX} -R\"; " + command, pipesInput: true)
    if let input = pager?.input { destination = Output(descriptor: input, name: "the pager") }
    // Ctrl-C is for the pager, which would otherwise be left without its parent.
    signal(SIGINT, SIG_IGN)
  }

  func hint(_ text: String) {
    guard pager == nil else { return heldHints.append(text) }
    // So that a hint follows the results that it is about.
    if isTerminal { try? destination.flush() }
    statusLine.say(text)
  }

  /// Shows that `activity` goes on, until the first result is printed.
  func startTicking(as activity: String) {
    isTicking = true
    statusLine.startTicking(as: activity)
  }

  func stopTicking() {
    if isTicking { statusLine.stopTicking() }
    isTicking = false
  }

  func clearProgress() { statusLine.clear() }

  /// Flushes the results, and waits for the pager.
  func finish() throws {
    defer {
      pager?.finish()
      pager = nil
      stopTicking()
      clearProgress()
      for text in heldHints { hint(text) }
    }
    try output.flush()
  }

  static func report(_ error: any Error) { StatusLine.write("hnarchive: \(error)".printable + "\n") }
}
