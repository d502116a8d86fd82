import Documents
import HackerNews
import Services

/// A remedy as a form has it.
extension Remedy {
  private enum Fields {
    static let user = Parameter.text("user")
    static let day = Parameter.days("day")
    static let withComments = Parameter.flag("comments", "")
    static let front = Parameter.days("front", inUTC: true)
    static let article = Parameter.number("article")
    static let active = Parameter.flag("active", "")
    static let news = Parameter.flag("news", "")
  }

  static let mostDaysToFetch = 31

  init(_ fields: Arguments) throws {
    if let name = try fields[Fields.user] {
      self = .syncMember(name)
    } else if let days = try fields[Fields.day] {
      self = .syncDays(days, storiesOnly: !fields.has(Fields.withComments))
    } else if let days = try fields[Fields.front] {
      self = .syncFrontPages(days)
    } else if let id = try fields[Fields.article] {
      self = .syncArticles(of: id)
    } else if fields.has(Fields.active) {
      self = .syncActiveFeed
    } else {
      self = fields.has(Fields.news) ? .sync : .syncThread(try fields.value(of: .id))
    }
  }

  /// Where its progress shows. A form that starts it has the same fields.
  var address: Address {
    let page = Address("/fetching")
    return switch self {
    case .syncMember(let name): page.with(Fields.user, name)
    case .syncDays(let days, let storiesOnly):
      page.with(Fields.day, days?.spelled).with(Fields.withComments, storiesOnly ? nil : "1")
    case .syncFrontPages(let days): page.with(Fields.front, days.spelled)
    case .syncArticles(let id): page.with(Fields.article, id.map(String.init))
    case .syncActiveFeed: page.with(Fields.active)
    case .sync: page.with(Fields.news)
    case .syncThread(let id): page.with(.id, String(id))
    case .reindex: page
    }
  }

  /// Nil for what takes too long or too much room to be started by a click.
  var fetchRequest: FetchRequest? {
    switch self {
    case .sync: .news
    case .syncThread(let id): .threads(around: [id])
    case .syncMember(let name): .member(name)
    case .syncArticles(let id): id.map { .article(of: $0) }
    case .syncActiveFeed: .activeFeed
    case .syncFrontPages(let days) where days.count <= Self.mostDaysToFetch: .frontPages(days)
    case .syncDays(let days?, let storiesOnly) where days.count <= Self.mostDaysToFetch:
      storiesOnly ? .stories(DayRequest(.days(days), minPoints: 0)) : .days(days)
    default: nil
    }
  }
}

extension Visit {
  /// Nil if the server is read-only, or the remedy is one for the command line.
  func fetchButton(for remedy: Remedy, label: String? = nil, back: Address? = nil) -> HTML? {
    guard mayWrite, remedy.fetchRequest != nil else { return nil }
    let key: String? = if case .syncThread = remedy { "F" } else { nil }
    let text = label ?? (remedy == .sync ? "Sync now" : "Fetch now")
    return form(
      to: "/fetch", back: back,
      "\(remedy.address.fields.map(HTML.hidden))<button\(HTML.keyAttribute(key))>\(text)</button>")
  }
}
