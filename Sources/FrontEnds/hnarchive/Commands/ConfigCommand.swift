import Basics
import JSON
import Platform
import Services
import Settings
import TerminalText

extension Command {
  static let config = Command(
    name: "config", summary: "List, read and change settings",
    forms: ["", "get KEY", "set KEY VALUE", "unset KEY"],
    details: """
      Without arguments, lists each setting with its value and where that comes from: a flag, the variable \
      HNARCHIVE_KEY, the config file or the default, in that order.
      """,
    examples: ["config", "config set tz Europe/Berlin", "config set username pg"]
  ) {
    Variant(taking: [Setting.minPoints.option], run: list)
    Variant(action: "get", taking: [key.signature, Setting.minPoints.option]) { context in
      let setting = try context.arguments.value(of: key)
      try context.answer(context.settings[setting], json: context.settings.json(setting))
    }
    Variant(action: "set", taking: [Signature](key, newValue)) { context in
      try save(try context.arguments.value(of: key), as: try context.arguments.value(of: newValue), context)
    }
    Variant(action: "unset", taking: [Signature](key)) {
      try save(try $0.arguments.value(of: key), as: nil, $0)
    }
  }
}

private let key = Parameter<Setting>("key", .choice(Setting.names), as: nil, "") { text, _ in
  try Setting.named(String(text.map { $0 == "-" ? "_" : $0 }), what: "setting", see: "help settings")
}.asWord("a key")
private let newValue = Parameter.text("value").asWord("a value")

private func list(_ context: Context) throws {
  let settings = context.settings
  for setting in Setting.allCases {
    let origin = settings.origin(of: setting)
    let line =
      Line(setting.rawValue).padded(to: 24).text + settings[setting]
      + (origin == .default ? "" : "  (\(origin.rawValue))")
    try context.answer(line, json: settings.json(setting))
  }
  if !context.wantsJSON {
    context.hint("The config file is \(ConfigFile.path(environment: settings.environment)).")
  }
}

private func save(_ setting: Setting, as given: String?, _ context: Context) throws {
  let environment = context.settings.environment
  var value = given
  if let given {
    try setting.check(given, origin: setting.rawValue)
    if setting == .tz { _ = try Zone.named(given, environment: environment) }
    // The file is read from any folder, cron's too.
    if setting == .db, !given.hasPrefix("~/") { value = Files.absolute(given) }
  }
  var file = try ConfigFile(environment: environment)
  try file.save(value, for: setting)
  try context.report(
    value.map { "\(setting.rawValue) = \($0)" } ?? "\(setting.rawValue) is unset",
    json: ["key": setting.rawValue, "value": value])
  if CurrentProcess.environment[setting.variable]?.nonEmpty != nil {
    context.hint("\(setting.variable) is set, and comes before the file.")
  }
}

extension Settings {
  fileprivate func json(_ setting: Setting) -> JSONObject {
    ["key": setting.rawValue, "value": self[setting], "origin": origin(of: setting).rawValue]
  }
}
