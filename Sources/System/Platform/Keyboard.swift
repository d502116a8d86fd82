import Basics

/// Reads answers from standard input, a line at a time and with no buffer that could hold an earlier one.
package enum Keyboard {
  private static let longestLine = 4096

  package static var isTerminal: Bool { isatty(STDIN_FILENO) == 1 }

  /// Nil at the end of the input. On a terminal, what was typed before the question is no answer to it.
  package static func answer(to question: String, isSecret: Bool = false) throws -> String? {
    var usual = termios()
    guard tcgetattr(STDIN_FILENO, &usual) == 0 else { return try line() }
    var asking = usual
    if isSecret { asking.c_lflag = asking.c_lflag & ~tcflag_t(ECHO) | tcflag_t(ECHONL) }
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &asking)
    defer { tcsetattr(STDIN_FILENO, TCSANOW, &usual) }
    try show(question)
    return try line()
  }

  /// Nobody would see a question that went where standard error was redirected to.
  private static func show(_ question: String) throws {
    let screen = isatty(STDERR_FILENO) == 1 ? dup(STDERR_FILENO) : open("/dev/tty", O_WRONLY | O_CLOEXEC)
    guard screen >= 0 else { throw Failure.system("cannot ask on the terminal", code: errno) }
    defer { close(screen) }
    let prompt = Output(descriptor: screen, name: "the terminal")
    try prompt.write(question.utf8)
    try prompt.flush()
  }

  private static func line() throws -> String? {
    var bytes: [UInt8] = []
    var byte: UInt8 = 0
    while byte != 10 {
      guard bytes.count <= longestLine else {
        throw Failure.usage("the line is longer than \(longestLine.grouped) bytes")
      }
      let count = read(STDIN_FILENO, &byte, 1)
      try CurrentProcess.checkForStop()
      if count > 0 { bytes.append(byte) } else if count == 0 || errno != EINTR { break }
    }
    return bytes.isEmpty ? nil : TextDecoder.text(of: bytes).lines[0]
  }
}
