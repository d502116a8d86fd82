import Basics
import CPlatform

/// A command that the shell runs, such as the user's `$PAGER`.
package struct Subprocess {
  private let id: pid_t
  /// The writing end of the command's standard input, if one was asked for.
  package let input: Int32?

  /// Starts `script`. The `arguments` reach it as `"$1"` and so on, never as shell text. It gets each of
  /// the `descriptors` under the number that is its key.
  package init(
    script: String, arguments: [String] = [], pipesInput: Bool = false, silent: Bool = false,
    descriptors: [Int32: Int32] = [:]
  )
    throws
  {
    #if canImport(Darwin)
      var actions: posix_spawn_file_actions_t?
    #else
      var actions = posix_spawn_file_actions_t()
    #endif
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    let pipe = pipesInput ? try makePipe() : nil
    var descriptors = descriptors
    if let pipe { descriptors[STDIN_FILENO] = pipe.readingEnd }
    if silent {
      for stream in [STDOUT_FILENO, STDERR_FILENO] {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0)
      }
    }
    // By way of high numbers, so that none is overwritten before it has been passed on.
    let copies = descriptors.mapValues { fcntl($0, F_DUPFD_CLOEXEC, 10) }
    defer { for copy in copies.values { close(copy) } }
    for (number, copy) in copies { posix_spawn_file_actions_adddup2(&actions, copy, number) }
    let words = (["sh", "-c", script, "sh"] + arguments).map { strdup($0) }
    defer { for word in words { free(word) } }
    var id: pid_t = 0
    let code = posix_spawn(&id, "/bin/sh", &actions, nil, words + [nil], hn_environment())
    if let pipe { close(pipe.readingEnd) }
    guard code == 0 else { throw Failure.system("cannot run '\(script)'", code: code) }
    self.id = id
    input = pipe?.writingEnd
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
