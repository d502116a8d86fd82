import Basics
import CPlatform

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
}

package enum CurrentProcess {
  package static var environment: [String: String] {
    var result: [String: String] = [:]
    var cursor = hn_environment()
    while let entry = cursor?.pointee {
      let bytes = UnsafeRawBufferPointer(start: entry, count: strlen(entry))
      if let equals = bytes.firstIndex(of: UInt8(ascii: "=")) {
        result[String(bytes: bytes[..<equals])] = String(bytes: bytes[(equals + 1)...])
      }
      cursor = cursor?.successor()
    }
    return result
  }

  /// Has the allocator keep freed memory for reuse. Work in batches otherwise faults it all in again each time.
  package static func keepFreedMemory() { hn_keep_freed_memory() }

  /// Turns SIGINT, SIGTERM and SIGHUP into `stopSignal`, so that work in hand can be committed.
  package static func catchStopSignals() { hn_catch_stop_signals() }

  package static func releaseStopSignals() { hn_release_stop_signals() }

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

extension [UInt8] {
  package func contains(bytes needle: [UInt8]) -> Bool {
    hn_contains(self, count, needle, needle.count)
  }
}
