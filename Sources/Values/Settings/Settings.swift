import Basics
import HackerNews
import JSON
import Platform

/// Every setting, resolved: the flag, else the environment, else the file, else the default.
package struct Settings: Sendable {
  package enum Origin: String, Sendable {
    case flag, environment, file, `default`
  }

  package let environment: [String: String]
  package let timeZone: Zone
  /// Lines of the config file that set nothing.
  package let warnings: [String]
  private let values: [Setting: (text: String, origin: Origin)]
  private let fixedNow: Int?
  private let flags: [Setting: String]

  /// With `readsFile` off, a broken config file is no obstacle to mending it.
  package init(flags: [Setting: String], environment: [String: String], readsFile: Bool = true) throws {
    let file = readsFile ? try ConfigFile(environment: environment).entries() : (values: [:], warnings: [])
    var values: [Setting: (text: String, origin: Origin)] = [:]
    for setting in Setting.allCases {
      if let text = flags[setting] {
        try setting.check(text, origin: setting.flag)
        values[setting] = (text, .flag)
      } else if let text = environment[setting.variable]?.nonEmpty {
        try setting.check(text, origin: setting.variable)
        values[setting] = (text, .environment)
      } else if let (text, origin) = file.values[setting] {
        try setting.check(text, origin: origin)
        values[setting] = (text, .file)
      }
    }
    self.values = values
    self.flags = flags
    self.environment = environment
    warnings = file.warnings
    do {
      timeZone = try .named(values[.tz]?.text ?? Setting.tz.definition.standard, environment: environment)
    } catch {
      let origin =
        switch values[.tz]?.origin {
        case .flag: Setting.tz.flag
        case .environment: Setting.tz.variable
        default: file.values[.tz]?.origin ?? Setting.tz.rawValue
        }
      throw Failure.usage("\(origin): \(error)")
    }
    fixedNow = try environment["HNARCHIVE_NOW"]?.nonEmpty.map { text in
      guard let now = Int(text), Item.validTimes.contains(now) else {
        throw Failure.usage("HNARCHIVE_NOW needs epoch seconds, not '\(text)'")
      }
      return now
    }
  }

  /// The same flags, with the config file as it is now.
  package func reloaded(environment other: [String: String]? = nil) throws -> Settings {
    try Settings(flags: flags, environment: other ?? environment)
  }

  package subscript(setting: Setting) -> String {
    let text = values[setting]?.text ?? setting.definition.standard
    if setting == .dumpURL, text.isEmpty {
      return huggingFaceURL + "/datasets/open-index/hacker-news/resolve/main"
    }
    guard setting == .db else { return text }
    if text.isEmpty {
      return userFolder("XDG_DATA_HOME", fallback: ".local/share", environment: environment) + "/archive.db"
    }
    return text.removingPrefix("~/").map { "\(homeFolder(environment))/\($0)" } ?? text
  }

  package func origin(of setting: Setting) -> Origin { values[setting]?.origin ?? .default }

  package func number(_ setting: Setting) -> Int { Int(self[setting]) ?? 0 }
  package func seconds(_ setting: Setting) -> Double { Double(self[setting]) ?? 0 }
  package func isOn(_ setting: Setting) -> Bool { Bool(spelled: self[setting]) ?? false }

  /// A base URL, without a trailing slash.
  package func url(_ setting: Setting) -> String {
    self[setting].hasSuffix("/") ? String(self[setting].dropLast()) : self[setting]
  }

  package var huggingFaceURL: String {
    let hub = environment["HF_ENDPOINT"]?.trimmed.nonEmpty ?? "https://huggingface.co"
    return hub.removingSuffix("/") ?? hub
  }

  /// Nil if none was named, and the APIs are not the site's own: their items need not be the public dump's.
  package var dumpURL: String? {
    let hasRealAPIs = [Setting.firebaseURL, .algoliaURL].allSatisfy { url($0) == $0.definition.standard }
    return hasRealAPIs || origin(of: .dumpURL) != .default ? url(.dumpURL) : nil
  }

  package var cacheFolder: String {
    userFolder("XDG_CACHE_HOME", fallback: ".cache", environment: environment)
  }

  /// For the site's cookie and for drafts, which no backup or copy of the settings should take along.
  package var privateFolder: String {
    userFolder("XDG_STATE_HOME", fallback: ".local/state", environment: environment)
  }

  package var nowMilliseconds: Int { fixedNow.map { $0 * 1000 } ?? epochMilliseconds() }
  package var now: Int { nowMilliseconds / 1000 }

  package var calendar: LocalCalendar { LocalCalendar(now: now) { [timeZone] in timeZone.offset(at: $0) } }

  package func usesColor(onTerminal isTerminal: Bool) -> Bool {
    let isRefused = environment["NO_COLOR"]?.nonEmpty != nil || environment["TERM"] == "dumb"
    return self[.color] == "always" || (self[.color] == "auto" && isTerminal && !isRefused)
  }
}
