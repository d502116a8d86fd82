import Basics
import Testing

/// A shell in a terminal of its own, on a tmux server that ends with this object.
final class Tmux {
  private let sandbox: Sandbox
  private let server: Child

  init(_ sandbox: Sandbox, columns: Int = 80, rows: Int = 24) throws {
    self.sandbox = sandbox
    // In the foreground, because `Process` never sees the end of a client that has forked a server.
    let settings = try sandbox.scratch.write("tmux.conf", "set -g status off\nset -g escape-time 0\n")
    server = try sandbox.start(
      ["tmux", "-u", "-S", "tmux.socket", "-f", settings, "-D"], program: "/usr/bin/env")
    try eventually("tmux to start") { (try? run("-N", "show", "-g", "status")) != nil }
    try run("new-session", "-d", "-x", "\(columns)", "-y", "\(rows)", "env PS1='ready$ ' bash --norc")
    try expect("ready$")
  }

  deinit { server.send(15) }

  @discardableResult func run(_ words: String...) throws -> String { try run(words) }

  var screen: String { get throws { try run("capture-pane", "-p") } }

  /// Takes tmux's names for keys.
  func press(_ keys: String...) throws { try run(["send-keys"] + keys) }

  func enter(_ command: String) throws {
    try run("send-keys", "-l", command)
    try press("Enter")
  }

  func expect(
    _ text: String, without absent: String = "\0", sourceLocation: SourceLocation = #_sourceLocation
  ) throws {
    var last = ""
    try eventually("'\(text)' on:\n\(last)", sourceLocation: sourceLocation) {
      last = try screen
      return last.contains(text) && !last.contains(absent)
    }
  }

  @discardableResult private func run(_ words: [String]) throws -> String {
    let outcome = try sandbox.start(["tmux", "-u", "-S", "tmux.socket"] + words, program: "/usr/bin/env")
      .wait()
    guard outcome.code == 0 else { throw Failure("tmux \(words): \(outcome.errors)") }
    return outcome.output
  }
}
