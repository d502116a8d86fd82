import Platform
import Settings

/// Settings that follow the config file. While that is not valid, the last good ones stay.
final class LiveSettings: Sendable {
  private let path: String
  private let loaded: Locked<(settings: Settings, stamp: FileStamp?)>

  init(_ settings: Settings) {
    path = ConfigFile.path(environment: settings.environment)
    loaded = Locked((settings, FileStamp(path: path)))
  }

  var current: Settings {
    let stamp = FileStamp(path: path)
    return loaded.withLock { loaded in
      guard stamp != loaded.stamp else { return loaded.settings }
      loaded.stamp = stamp
      if let settings = try? loaded.settings.reloaded() { loaded.settings = settings }
      return loaded.settings
    }
  }
}
