import Basics
import CPlatform

#if canImport(FoundationEssentials)
  internal import FoundationEssentials
#else
  internal import Foundation
#endif

#if canImport(Darwin)
  @_exported import Darwin
#else
  @_exported import Glibc
#endif

extension Failure {
  /// A failed system call, with the system's reason: "cannot read x: Permission denied".
  package static func system(_ action: String, code: Int32 = errno) -> Failure {
    Failure("\(action): \(String(cString: strerror(code)))")
  }

  /// The same, for a call that Foundation has made.
  static func system(_ action: String, error: any Error) -> Failure {
    guard let cause = (error as? CocoaError)?.underlying as? POSIXError else {
      return Failure("\(action): \(error)")
    }
    return system(action, code: cause.code.rawValue)
  }
}

package enum CurrentProcess {
  package static var environment: [String: String] { ProcessInfo.processInfo.environment }

  package static var homeFolder: String { FileManager.default.homeDirectoryForCurrentUser.path }

  /// As the shell found it. Links are kept, because an upgrade may move what they lead to.
  package static var executablePath: String {
    let name = CommandLine.arguments[0]
    return Files.absolute(name.contains("/") ? name : program(named: name) ?? name)
  }

  /// Has the allocator keep freed memory for reuse. Work in batches otherwise faults it all in again each time.
  package static func keepFreedMemory() { hn_keep_freed_memory() }

  /// Turns SIGINT, SIGTERM and SIGHUP into `stopSignal`, so that work in hand can be committed.
  package static func catchStopSignals() { hn_catch_stop_signals() }

  package static func releaseStopSignals() { hn_release_stop_signals() }

  /// Lets `work` see a stop signal and wind up. The process is to end by that signal afterwards.
  package static func catchingStopSignals<Result>(_ work: () throws -> Result) rethrows -> Result {
    catchStopSignals()
    defer { releaseStopSignals() }
    return try work()
  }

  /// For a command that runs until it is stopped, so that this is no failure.
  package static func forgetStopSignal() { hn_forget_stop_signal() }

  /// Keeps many threads from each holding on to freed memory of its own.
  package static func shareFreedMemory() { hn_share_freed_memory() }

  package static var usefulThreadCount: Int {
    ProcessInfo.processInfo.activeProcessorCount.clamped(to: 1...8)
  }

  /// Foundation's is a look-up in the DNS on macOS, which can take long.
  package static var hostName: String {
    var name = [CChar](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    return String(bytes: name.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)))
  }

  /// Such as "Linux 6.1.0 x86_64".
  package static var systemName: String {
    var names = utsname()
    uname(&names)
    func text(_ field: some BitwiseCopyable) -> String {
      withUnsafeBytes(of: field) { String(bytes: $0.prefix { $0 != 0 }) }
    }
    return [text(names.sysname), text(names.release), text(names.machine)].joined(separator: " ")
  }

  /// macOS starts a process with room for 256. Returns how many it may now have open, up to `wanted`.
  @discardableResult package static func allowOpenFiles(_ wanted: Int) -> Int {
    hn_raise_descriptor_limit(wanted)
  }

  /// The first program of this name on the `PATH`.
  package static func program(named name: String) -> String? {
    environment["PATH"]?.split(separator: ":").map { "\($0)/\(name)" }.first { access($0, X_OK) == 0 }
  }

  package static var stopSignal: Int32? { hn_stop_signal() == 0 ? nil : hn_stop_signal() }

  /// Throws once a stop signal has come, so that work can be wound up before the process ends.
  package static func checkForStop() throws {
    if stopSignal != nil { throw Failure("stopped before the work was done; nothing is lost") }
  }

  /// Ends the process by the signal that it caught, if any, so that the parent sees what stopped it.
  package static func endIfSignalled() {
    guard let number = stopSignal else { return }
    signal(number, SIG_DFL)
    raise(number)
  }
}

/// Seconds on a clock that never jumps, for time-outs and pacing.
package func monotonicSeconds() -> Double {
  var time = timespec()
  clock_gettime(CLOCK_MONOTONIC, &time)
  return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
}

package func epochMilliseconds() -> Int {
  var time = timespec()
  clock_gettime(CLOCK_REALTIME, &time)
  return time.tv_sec * 1000 + time.tv_nsec / 1_000_000
}

package func pause(seconds: Double) {
  usleep(UInt32(seconds.clamped(to: 0...3600) * 1e6))
}

extension String {
  package init?(base64: String) {
    guard let data = Data(base64Encoded: base64) else { return nil }
    self.init(bytes: data)
  }
}
