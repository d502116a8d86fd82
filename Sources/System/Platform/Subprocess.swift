import Basics
import CPlatform

/// A command that the user configured, such as `$PAGER`, run by the shell.
package struct Subprocess {
  private let id: pid_t
  /// The writing end of the command's standard input, if one was asked for.
  package let input: Int32?

  /// Starts `script`. The `arguments` reach it as `"$1"` and so on, never as shell text.
  package init(script: String, arguments: [String] = [], pipesInput: Bool = false, silent: Bool = false)
    throws
  {
    #if canImport(Darwin)
      var actions: posix_spawn_file_actions_t?
    #else
      var actions = posix_spawn_file_actions_t()
    #endif
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    var ends: [Int32] = [-1, -1]
    if pipesInput {
      guard pipe(&ends) == 0 else { throw Failure.system("cannot make a pipe") }
      posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO)
      for end in ends { posix_spawn_file_actions_addclose(&actions, end) }
    }
    if silent {
      for stream in [STDOUT_FILENO, STDERR_FILENO] {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0)
      }
    }
    let words = (["sh", "-c", script, "sh"] + arguments).map { strdup($0) }
    defer { for word in words { free(word) } }
    var id: pid_t = 0
    let code = posix_spawn(&id, "/bin/sh", &actions, nil, words + [nil], hn_environment())
    if pipesInput { close(ends[0]) }
    guard code == 0 else { throw Failure.system("cannot run '\(script)'", code: code) }
    self.id = id
    input = pipesInput ? ends[1] : nil
  }

  /// Closes the command's input, waits for it to end, and says whether it succeeded.
  @discardableResult package func finish() -> Bool {
    if let input { close(input) }
    return Self.waitForSuccess(of: id)
  }

  /// All that a child writes to a pipe, once the child has ended. The pipe is closed.
  package static func output(of child: pid_t, on pipe: Int32) -> [UInt8] {
    var output: [UInt8] = []
    var block = [UInt8](repeating: 0, count: 1 << 16)
    while case let count = read(pipe, &block, block.count), count > 0 || (count < 0 && errno == EINTR) {
      output += block.prefix(max(0, count))
    }
    close(pipe)
    _ = waitForSuccess(of: child)
    return output
  }

  private static func waitForSuccess(of id: pid_t) -> Bool {
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0 { guard errno == EINTR else { return false } }
    return status == 0
  }
}
