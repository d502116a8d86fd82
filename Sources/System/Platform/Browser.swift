import Basics

package enum Browser {
  #if canImport(Darwin)
    private static let systemOpener = "open"
  #else
    private static let systemOpener = "xdg-open"
  #endif

  /// Opens `url` with the first command in `$BROWSER` that works, or with the system's opener.
  package static func open(_ url: String, environment: [String: String], silent: Bool = false) throws {
    let commands = (environment["BROWSER"]?.nonEmpty ?? systemOpener).split(separator: ":").map(String.init)
    for command in commands {
      // The URL reaches the shell only as a quoted parameter, whatever quotes the user put around %s.
      let parts = ["'%s'", "\"%s\"", "%s"].lazy.compactMap { command.cut(at: $0) }.first
      let script = parts.map { "\($0.before)\"$1\"\($0.after)" } ?? "\(command) \"$1\""
      if try Subprocess(script: script, arguments: [url], silent: silent).finish() { return }
    }
    throw Failure("cannot open \(url) with '\(commands.joined(separator: "' or '"))'; set BROWSER")
  }
}
