import Basics
import Synchronization

/// A time zone from the system's zoneinfo, through libc.
package struct TimeZone: Sendable {
  package static let utc = TimeZone(name: "UTC", variable: nil)

  /// libc holds one zone for the whole process; this is the value of `TZ` that it last read.
  private static let loaded = Mutex<String?>(nil)

  package let name: String
  private let variable: String?

  /// The zone called `name`, or the machine's for "local".
  package static func named(_ name: String, environment: [String: String]) throws -> TimeZone {
    if ["utc", "gmt", "z"].contains(name.lowercased()) { return .utc }
    if name == "local" {
      return TimeZone(name: "local time", variable: environment["TZ"] ?? ":/etc/localtime")
    }
    // libc takes any unknown name for UTC, so look for the zone's file first.
    let path = "\(environment["TZDIR"]?.nonEmpty ?? "/usr/share/zoneinfo")/\(name)"
    guard !name.split(separator: "/").contains(".."), (try? Files.read(path, limit: 4)) == Array("TZif".utf8)
    else {
      throw Failure.usage("unknown time zone '\(name)'; use a name such as Europe/Berlin, 'local' or 'UTC'")
    }
    return TimeZone(name: name, variable: ":" + path)
  }

  /// Seconds ahead of UTC at the given moment.
  package func offset(at time: Int) -> Int {
    guard let variable else { return 0 }
    return Self.loaded.withLock { loaded in
      if loaded != variable {
        setenv("TZ", variable, 1)
        tzset()
        loaded = variable
      }
      var moment = time_t(time)
      var parts = tm()
      return localtime_r(&moment, &parts) == nil ? 0 : parts.tm_gmtoff
    }
  }
}
