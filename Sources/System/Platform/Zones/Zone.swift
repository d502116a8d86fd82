import Basics

/// A time zone from the system's zoneinfo. Any number of them can be in use at once.
package struct Zone: Sendable {
  private enum Rules {
    case utc
    /// libc's one zone, which is the one that the process was started in.
    case local
    case file(ZoneFile)
  }

  package static let utc = Zone(name: "UTC", rules: .utc)

  package let name: String
  private let rules: Rules

  /// The zone called `name`, or the machine's for "local".
  package static func named(_ name: String, environment: [String: String]) throws -> Zone {
    if ["utc", "gmt", "z"].contains(name.lowercased()) { return .utc }
    if name == "local" { return Zone(name: "local time", rules: .local) }
    let path = "\(environment["TZDIR"]?.nonEmpty ?? "/usr/share/zoneinfo")/\(name)"
    guard !name.split(separator: "/").contains(".."), let bytes = try? Files.read(path),
      let file = ZoneFile(bytes)
    else {
      throw Failure.usage("unknown time zone '\(name)'; use a name such as Europe/Berlin, 'local' or 'UTC'")
    }
    return Zone(name: name, rules: .file(file))
  }

  /// Seconds ahead of UTC at the given moment.
  package func offset(at time: Int) -> Int {
    switch rules {
    case .utc: return 0
    case .file(let file): return file.offset(at: time)
    case .local:
      var moment = time_t(time)
      var parts = tm()
      return localtime_r(&moment, &parts) == nil ? 0 : parts.tm_gmtoff
    }
  }
}
