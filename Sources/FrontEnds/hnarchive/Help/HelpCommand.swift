import Basics
import Services
import Settings
import TerminalText

extension Command {
  static let help = Command(
    name: "help", summary: "Explain a command", forms: ["[COMMAND]", "settings"], examples: ["help search"]
  ) {
    Variant(taking: [Signature](.topic, manPage)) { context in
      let arguments = context.arguments
      if arguments.has(.version) {
        return try context.report("hnarchive \(programVersion)", json: ["version": programVersion])
      }
      if context.wantsJSON, !arguments.has(.help) { throw Failure.usage("--json cannot be used with help") }
      try arguments.forbid([Signature](.topic), with: manPage)
      if arguments.has(manPage) {
        return try context.console.output.line(ManPage.lines.joined(separator: "\n"))
      }
      let page = HelpPage(width: min(100, context.console.theme.width ?? 100))
      guard let topic = try arguments[.topic] else { return try context.console.print(page.overview) }
      try context.console.print(
        topic == HelpPage.settingsTopic ? page.settings : page.lines(for: try .named(topic)))
    }
  }
}

private let manPage = Parameter.flag("man", "Print the man page")

extension Parameter<String> {
  static let topic = Self("topic", .choice(Command.all.map(\.name) + [HelpPage.settingsTopic]), as: nil, "") {
    text, _ in text
  }.asWord("a command")
}

private struct HelpPage {
  static let settingsTopic = "settings"
  /// The later groups are only named, so that the overview stays short.
  private static let explainedGroups = 4

  let width: Int

  var overview: [Line] {
    let firstSteps = ["sync", "day --min-points 300", "search rust async", "show 8863", "bookmarks add 8863"]
    let explained = Command.groups.prefix(Self.explainedGroups).flatMap { heading, commands in
      section(heading, table(commands.map { ($0.name, $0.summary) }, column: 13))
    }
    let named = Command.groups.dropFirst(Self.explainedGroups).flatMap { heading, commands in
      Line(commands.map(\.name).joined(separator: ", ")).hanging(
        from: Line(heading + ":", .bold).padded(to: 15), width: width)
    }
    return [Line("hnarchive keeps Hacker News in SQLite, to browse and search with no network.")]
      + section("Usage", [Line("  hnarchive [OPTIONS] [COMMAND [ARGUMENTS]]")]) + explained + [Line()] + named
      + section("Options for every command", table(Signature.everywhere.map(\.helpRow)))
      + section("Examples", firstSteps.map { Line("  hnarchive " + $0) })
      + [Line(), Line("'hnarchive help COMMAND' explains a command, and 'help settings' the settings.")]
  }

  var settings: [Line] {
    let introduction = """
      A setting comes from its option, else from a variable such as HNARCHIVE_MIN_POINTS, else from the config file, \
      which 'hnarchive config set min_points 100' writes. Every command takes these options, but --min-points is only \
      for those that go by it.
      """
    return Line(introduction).wrapped(to: width)
      + section("Settings", table(Setting.allCases.map(\.option.helpRow)))
  }

  func lines(for command: Command) -> [Line] {
    [Line(command.summary + ".")]
      + section("Usage", command.forms.map { Line("  hnarchive \(command.name) \($0)") })
      + (command.details.isEmpty ? [] : [Line()] + Line(command.details).wrapped(to: width))
      + section("Options", table((command.options + [Signature](.json)).map(\.helpRow)))
      + section("Examples", command.examples.map { Line("  hnarchive " + $0) })
  }

  private func section(_ title: String, _ lines: [Line]) -> [Line] {
    [Line(), Line(title + ":", .bold)] + lines
  }

  private func table(_ rows: [(term: String, meaning: String)], column fixed: Int? = nil) -> [Line] {
    let column = fixed ?? (rows.map(\.term.count).filter { $0 <= 26 }.max() ?? 0) + 4
    return rows.flatMap { term, summary in
      let lead = Line("  " + term, .accent)
      let fits = lead.width < column
      return (fits ? [] : [lead])
        + Line(summary).hanging(from: (fits ? lead : Line()).padded(to: column), width: width)
    }
  }
}
