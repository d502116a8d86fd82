import Basics
import JSON
import Platform
import Presentation
import Settings

/// Results on standard output, through a pager where that suits; everything else on standard error.
final class Console {
  let isTerminal: Bool
  private(set) var output = Output(descriptor: STDOUT_FILENO, name: "standard output")
  var theme: Theme

  private let errors = Output(descriptor: STDERR_FILENO, name: "standard error")
  private let environment: [String: String]
  private var pager: Subprocess?
  /// Hints that wait until the pager has given the screen back.
  private var heldHints: [String] = []
  private var lastProgressTime: Double?

  init(settings: Settings) {
    isTerminal = output.isTerminal
    environment = settings.environment
    theme = Theme(calendar: settings.calendar)
    theme.glyphs = Locale.isUnicode(environment: environment) ? .unicode : .ascii
    theme.isStyled = settings.usesColor(onTerminal: isTerminal)
    theme.accent = Accent(rawValue: settings[.accent]) ?? .none
    theme.dimsRead = settings.isOn(.dimRead)
    if case let width = settings.number(.width), width > 0 {
      theme.width = max(20, width)
    } else {
      theme.width = isTerminal ? output.columns ?? 80 : nil
    }
  }

  func print(_ text: String = "") throws { try print(Line(text)) }
  func print(_ line: Line) throws { try output.line(theme.render(line)) }
  func print(_ lines: [Line]) throws { for line in lines { try print(line) } }
  func print(json: some JSONWritable) throws { try output.line(json.jsonBytes) }

  /// Sends the results that follow through `$PAGER`, if they are for a terminal.
  func startPager() throws {
    let command = environment["PAGER"] ?? "if command -v less >/dev/null; then exec less; else exec cat; fi"
    guard isTerminal, pager == nil, !command.isEmpty, command != "cat", environment["TERM"] != "dumb" else {
      return
    }
    try output.flush()
    // Unless the user has said otherwise, less shows colours and leaves short output on the screen.
    pager = try Subprocess(script: "export LESS=\"${LESS--FX} -R\"; " + command, pipesInput: true)
    if let input = pager?.input { output = Output(descriptor: input, name: "the pager") }
    // Ctrl-C is for the pager, which would otherwise be left without its parent.
    signal(SIGINT, SIG_IGN)
  }

  func hint(_ text: String) {
    guard pager == nil else { return heldHints.append(text) }
    // So that a hint follows the results that it is about.
    if isTerminal { try? output.flush() }
    clearProgress()
    Self.write(text.printable + "\n", to: errors)
  }

  /// Redraws the progress line, on a terminal and no more than ten times a second.
  func progress(_ text: @autoclosure () -> String) {
    guard monotonicSeconds() - (lastProgressTime ?? 0) >= 0.1, errors.isTerminal else { return }
    lastProgressTime = monotonicSeconds()
    Self.write("\r" + Line(text()).split(at: (errors.columns ?? 80) - 1).head.text + "\u{1B}[K", to: errors)
  }

  func clearProgress() {
    if lastProgressTime != nil { Self.write("\r\u{1B}[K", to: errors) }
    lastProgressTime = nil
  }

  /// Flushes the results, and waits for the pager.
  func finish() throws {
    defer {
      pager?.finish()
      pager = nil
      clearProgress()
      for text in heldHints { hint(text) }
    }
    try output.flush()
  }

  static func report(_ error: any Error) { say("hnarchive: \(error)") }

  /// Writes a line to standard error at once, from any thread.
  static func say(_ text: String) {
    write(text.printable + "\n", to: Output(descriptor: STDERR_FILENO, name: "standard error"))
  }

  /// A failure to write to standard error has nowhere to be reported.
  private static func write(_ text: String, to stream: Output) {
    try? stream.write(text.utf8)
    try? stream.flush()
  }
}
