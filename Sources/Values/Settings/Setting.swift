import Basics
import HackerNews
import JSON

/// A setting's name in the config file. Its flag and its environment variable derive from that name.
package enum Setting: String, CaseIterable, Sendable {
  case db
  case firebaseURL = "firebase_url"
  case algoliaURL = "algolia_url"
  case siteURL = "site_url"
  case dumpURL = "dump_url"
  case algoliaRate = "algolia_rate"
  case concurrency
  case timeout
  case historyMinPoints = "history_min_points"
  case minPoints = "min_points"
  case tz
  case color
  case width
  case accent
  case compact
  case dimRead = "dim_read"
  case username
  case siteDelay = "site_delay"
  case articlesAllowPrivate = "articles_allow_private"

  package enum Kind: Sendable {
    case text, url, seconds, boolean
    case number(ClosedRange<Int>)
    case choice([String])
  }

  package var flag: String { "--" + rawValue.map { $0 == "_" ? "-" : String($0) }.joined() }
  package var variable: String { "HNARCHIVE_" + rawValue.uppercased() }

  package var definition: (kind: Kind, standard: String, summary: String) {
    switch self {
    case .db: (.text, "", "The archive file")
    case .firebaseURL: (.url, "https://hacker-news.firebaseio.com/v0", "The Firebase API")
    case .algoliaURL: (.url, "https://hn.algolia.com/api/v1", "The Algolia API")
    case .siteURL: (.url, "https://news.ycombinator.com", "The website")
    case .dumpURL: (.url, "", "The public dump's folder, with stats.csv and data/")
    case .algoliaRate: (.number(1...Int.max), "9000", "Algolia requests an hour")
    case .concurrency: (.number(1...512), "64", "Requests at a time")
    case .timeout: (.seconds, "30", "Seconds that one request may take")
    case .historyMinPoints:
      (.number(0...1_000_000), "100", "Points from which sync stores stories of all time")
    case .minPoints: (.number(0...1_000_000_000), "0", "Points from which days list a story")
    case .tz: (.text, "local", "The time zone of days: 'local', 'UTC' or a name such as Europe/Berlin")
    case .color: (.choice(["auto", "always", "never"]), "auto", "When to use colour")
    case .width: (.number(0...10000), "0", "Columns of output; 0 asks the terminal")
    case .accent:
      (.choice(["none", "red", "green", "yellow", "blue", "magenta", "cyan"]), "cyan", "The accent colour")
    case .compact: (.boolean, "false", "Whether the reader gives each story one line")
    case .dimRead: (.boolean, "true", "Whether read stories are dimmed")
    case .username: (.text, "", "Your name on the site, for replies in catchup")
    case .siteDelay: (.seconds, "30", "Seconds between two requests to the website")
    case .articlesAllowPrivate: (.boolean, "false", "Whether articles may come from private addresses")
    }
  }

  /// Refuses a value that the setting cannot take. `origin` says where the value was given.
  package func check(_ value: String, origin: String) throws(Failure) {
    let expected: String?
    switch definition.kind {
    case .text: expected = value.isEmpty || value.contains(where: \.isNewline) ? "a value on one line" : nil
    case .url: expected = WebAddress(value) == nil ? "an http or https URL" : nil
    case .boolean: expected = Bool(spelled: value) == nil ? "true or false" : nil
    case .seconds:
      expected =
        Double(value).map(((self == .siteDelay ? 0 : 0.001)...86400).contains) == true
        ? nil : "a number of seconds"
    case .number(let range):
      let bounds = range.upperBound < 100_000 ? "to \(range.upperBound)" : "up"
      expected =
        Int(value).map(range.contains) == true ? nil : "a whole number from \(range.lowerBound) \(bounds)"
    case .choice(let choices):
      guard choices.contains(value) else { throw .unknown("\(origin) value", value, among: choices) }
      expected = nil
    }
    if let expected { throw .usage("\(origin) needs \(expected), not '\(value)'") }
  }
}
