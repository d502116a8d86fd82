import Basics
import JSON
import Platform
import Presentation
import Settings

private enum Action: String, CaseIterable {
  case get, set, unset
}

extension Command {
  static let config = Command(
    name: "config", summary: "List, read and change settings",
    forms: ["", "get KEY", "set KEY VALUE", "unset KEY"],
    details: """
      Without arguments, lists each setting with its value and where that comes from: a flag, the variable \
      HNARCHIVE_KEY, the config file or the default, in that order.
      """,
    keywords: Action.names, examples: ["config", "config set tz Europe/Berlin", "config set username pg"]
  ) { context in
    let words = context.arguments.words
    let settings = context.settings
    func json(_ setting: Setting) -> JSONObject {
      ["key": setting.rawValue, "value": settings[setting], "origin": settings.origin(of: setting).rawValue]
    }
    var file = try ConfigFile(environment: settings.environment)
    guard let action = try words.first.map({ try Action.named($0, what: "action") }) else {
      for setting in Setting.allCases {
        let origin = settings.origin(of: setting)
        try context.answer(
          Line(setting.rawValue).padded(to: 24).text + settings[setting]
            + (origin == .default ? "" : "  (\(origin.rawValue))"), json: json(setting))
      }
      return context.wantsJSON ? () : context.hint("The config file is \(file.path).")
    }
    let count = action == .set ? 3 : 2
    try context.arguments.allowWords(count)
    guard words.count == count else {
      throw Failure.usage("config \(action.rawValue) needs a key\(action == .set ? " and a value" : "")")
    }
    let setting = try Setting.named(words[1].map { $0 == "-" ? "_" : String($0) }.joined(), what: "setting")
    guard action != .get else { return try context.answer(settings[setting], json: json(setting)) }
    var value = words[safe: 2]
    if let given = value {
      try setting.check(given, origin: setting.rawValue)
      if setting == .tz { _ = try TimeZone.named(given, environment: settings.environment) }
      // The file is read from any folder, cron's too.
      if setting == .db, !given.hasPrefix("~/") { value = Files.absolute(given) }
    }
    try file.save(value, for: setting)
    try context.report(
      value.map { "\(setting.rawValue) = \($0)" } ?? "\(setting.rawValue) is unset",
      json: ["key": setting.rawValue, "value": value])
    if CurrentProcess.environment[setting.variable]?.nonEmpty != nil {
      context.hint("\(setting.variable) is set, and comes before the file.")
    }
  }
}
