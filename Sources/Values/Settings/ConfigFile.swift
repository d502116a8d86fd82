import Basics
import Platform

/// The settings file: `key = value` lines, and comments that start with "#".
package struct ConfigFile {
  package let path: String
  private var lines: [String]

  package static func path(environment: [String: String]) -> String {
    userFolder("XDG_CONFIG_HOME", fallback: ".config", environment: environment) + "/config"
  }

  package init(environment: [String: String]) throws {
    path = Self.path(environment: environment)
    guard Files.exists(path) else {
      lines = []
      return
    }
    lines = TextDecoder.text(ofLines: try Files.read(path)).lines
    if lines.last == "" { lines.removeLast() }
  }

  /// Each setting in the file with where it stands, and a warning for each line that sets nothing.
  func entries() -> (values: [Setting: (text: String, origin: String)], warnings: [String]) {
    var values: [Setting: (text: String, origin: String)] = [:]
    var warnings: [String] = []
    for (index, line) in lines.enumerated() where !line.trimmed.isEmpty && !line.trimmed.hasPrefix("#") {
      let place = "\(path), line \(index + 1)"
      guard let (key, value) = Self.parse(line) else {
        warnings.append("\(place): expected 'key = value'")
        continue
      }
      do {
        values[try Setting.named(key, what: "setting", see: "help settings")] = value.nonEmpty.map {
          ($0, "\(key) (\(place))")
        }
      } catch {
        warnings.append("\(place): \(error)")
      }
    }
    return (values, warnings)
  }

  /// Sets or removes one setting, and leaves the other lines as they are.
  package mutating func save(_ value: String?, for setting: Setting) throws {
    let position = lines.firstIndex { Self.parse($0)?.key == setting.rawValue } ?? lines.count
    lines.removeAll { Self.parse($0)?.key == setting.rawValue }
    if let value {
      let spellings = ["", "\"", "'"].map { "\(setting.rawValue) = \($0)\(value)\($0)" }
      guard let line = spellings.first(where: { Self.parse($0)?.value == value }) else {
        throw Failure.usage(
          "'\(value)' cannot be written in the config file; set \(setting.variable) instead")
      }
      lines.insert(line, at: position)
    }
    try Files.createFolder(Files.folder(of: path))
    try Files.write(path) { for line in lines { try $0.line(line) } }
  }

  private static func parse(_ line: String) -> (key: String, value: String)? {
    guard let (key, rest) = line.cut(at: "=") else { return nil }
    var value = rest.trimmed
    if let quote = value.first, quote == "\"" || quote == "'",
      let (quoted, _) = value.dropFirst().cut(at: "\(quote)")
    {
      value = quoted
    } else if let (uncommented, _) = value.cut(at: " #") {
      value = uncommented.trimmed
    }
    return (key.trimmed.lowercased(), value)
  }
}

/// The program's folder under an XDG base directory. As the specification asks, a relative one is ignored.
func userFolder(_ variable: String, fallback: String, environment: [String: String]) -> String {
  let given = environment[variable].flatMap { $0.hasPrefix("/") ? $0 : nil }
  return (given ?? "\(homeFolder(environment))/\(fallback)") + "/hnarchive"
}

func homeFolder(_ environment: [String: String]) -> String {
  environment["HOME"]?.nonEmpty ?? CurrentProcess.homeFolder
}
