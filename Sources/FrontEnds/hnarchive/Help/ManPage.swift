import Basics
import Reader
import Services

/// hnarchive(1), derived from the command table.
enum ManPage {
  static var lines: [String] {
    let opening = [
      ".TH HNARCHIVE 1 \"\" \"hnarchive \(programVersion)\"", ".nh", ".ad l", ".SH NAME",
      "hnarchive \\- keep Hacker News in SQLite, to browse and search with no network",
      ".SH SYNOPSIS", ".B hnarchive", "[OPTIONS] [COMMAND [ARGUMENTS]]", ".SH DESCRIPTION",
      escaped(
        "The archive is read without the network, unless you give --fetch or press a key or button that fetches. With no command, the full-screen reader opens."
      ), ".SH COMMANDS",
    ]
    let keys = KeyGuide.sections.flatMap { [".SS " + escaped($0.heading)] + $0.keys.flatMap(entry) }
    let files = [
      ("~/.local/share/hnarchive/archive.db", "The archive. XDG_DATA_HOME, HNARCHIVE_DB and --db move it."),
      ("~/.local/share/hnarchive/archive.db.state", "Bookmarks, read marks and mutes, beside the archive."),
      ("~/.config/hnarchive/config", "Settings, as key = value lines. XDG_CONFIG_HOME moves it."),
    ]
    let variables = [
      ("HNARCHIVE_KEY", "A setting, such as HNARCHIVE_MIN_POINTS."),
      ("HNARCHIVE_NOW", "Epoch seconds that stand in for the clock."),
      ("NO_COLOR, PAGER, BROWSER", "As in other programs."),
    ]
    let codes = [
      ("0", "Done."), ("1", "Failed."), ("2", "Wrong usage."),
      ("75", "Try again later: requests failed, or another sync is running."),
    ]
    return opening + Command.all.flatMap(section) + [".SH OPTIONS FOR EVERY COMMAND"]
      + (Signature.everywhere + Signature.settings).map(\.helpRow).flatMap(entry)
      + [".SH KEYS OF THE READER"] + keys + [".SH FILES"] + files.flatMap(entry) + [".SH ENVIRONMENT"]
      + variables.flatMap(entry)
      + [".SH EXIT STATUS"] + codes.flatMap(entry)
  }

  private static func section(for command: Command) -> [String] {
    func block(_ lines: [String]) -> [String] {
      [".PP"] + lines.flatMap { [escaped("hnarchive " + $0), ".br"] }.dropLast()
    }
    return [".SS " + command.name, escaped(command.summary + ". " + command.details)]
      + block(command.forms.map { command.name + " " + $0 }) + command.options.map(\.helpRow).flatMap(entry)
      + [".PP", "Examples:", ".RS"] + block(command.examples).dropFirst() + [".RE"]
  }

  private static func entry(_ row: (term: String, meaning: String)) -> [String] {
    [".TP", "\\fB\(escaped(row.term))\\fR", escaped(row.meaning)]
  }

  private static func escaped(_ text: String) -> String {
    let replacements: [Character: String] = [
      "\\": "\\e", "-": "\\-", "'": "\\(aq", "~": "\\(ti", "\"": "\\(dq",
    ]
    return "\\&" + text.trimmed.map { replacements[$0] ?? String($0) }.joined()
  }
}
