import Basics
import Presentation

extension Command {
  static let help = Command(
    name: "help", summary: "Explain a command", forms: ["[COMMAND]"],
    options: [Option("--man", "Print the man page")], examples: ["help search"]
  ) { context in
    let arguments = context.arguments
    if arguments.has("--version") {
      return try context.report("hnarchive \(programVersion)", json: ["version": programVersion])
    }
    if arguments.has("--man") {
      return try context.console.output.line(ManPage.lines.joined(separator: "\n"))
    }
    let page = HelpPage(width: min(100, context.console.theme.width ?? 100))
    let asked = arguments.command.flatMap { $0.name == "help" ? nil : $0 }
    let command = try asked ?? arguments.words.first.map(Arguments.command(named:))
    try context.console.print(command.map(page.lines(for:)) ?? page.overview)
  }
}

private struct HelpPage {
  let width: Int

  var overview: [Line] {
    let firstSteps = ["sync", "day --min-points 300", "search rust async", "show 8863", "bookmarks add 8863"]
    return [Line("hnarchive keeps Hacker News in SQLite, to browse and search with no network.")]
      + section("Usage", [Line("  hnarchive [OPTIONS] [COMMAND [ARGUMENTS]]")])
      + section("Commands", table(Command.all.map { ($0.name, $0.summary) }))
      + section("Options for every command", table(Option.global.map(\.helpRow)))
      + section("Examples", firstSteps.map { Line("  hnarchive " + $0) })
      + [Line(), Line("'hnarchive help COMMAND' explains one command.")]
  }

  func lines(for command: Command) -> [Line] {
    [Line(command.summary + ".")]
      + section("Usage", command.forms.map { Line("  hnarchive \(command.name) \($0)") })
      + (command.details.isEmpty ? [] : [Line()] + Line(command.details).wrapped(to: width))
      + section("Options", table((command.options + [.json]).map(\.helpRow)))
      + section("Examples", command.examples.map { Line("  hnarchive " + $0) })
  }

  private func section(_ title: String, _ lines: [Line]) -> [Line] {
    [Line(), Line(title + ":", .bold)] + lines
  }

  private func table(_ rows: [(term: String, meaning: String)]) -> [Line] {
    let column = (rows.map(\.term.count).filter { $0 <= 26 }.max() ?? 0) + 4
    return rows.flatMap { term, summary in
      let lead = Line("  " + term, .accent)
      let fits = lead.width < column
      return (fits ? [] : [lead])
        + Line(summary).hanging(from: (fits ? lead : Line()).padded(to: column), width: width)
    }
  }
}
