import Basics

package enum Editor {
  /// Waits until the user's editor has ended.
  package static func edit(_ path: String, environment: [String: String]) throws {
    let command = environment["VISUAL"]?.nonEmpty ?? environment["EDITOR"]?.nonEmpty ?? "vi"
    let editor = try Subprocess(script: command + " \"$1\"", arguments: [path])
    // Ctrl-C is for the editor, which would otherwise be left without its parent.
    var usual = sigaction()
    sigaction(SIGINT, nil, &usual)
    signal(SIGINT, SIG_IGN)
    defer { sigaction(SIGINT, &usual, nil) }
    guard editor.finish() else {
      throw Failure("the editor '\(command)' failed or was stopped")
    }
  }
}
