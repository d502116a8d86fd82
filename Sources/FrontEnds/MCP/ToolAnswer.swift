import Basics
import HackerNews
import Services

/// A tool's text: as many entries of a list as fit, and how to ask for the rest.
struct ToolAnswer {
  /// About 4,000 tokens.
  private static let byteBudget = 16000
  static let mostEntries = 500

  let offset: Int
  let limit: Int
  let arguments: Arguments
  let items: ItemText
  private var heading: [String] = []
  private var entries: [String] = []
  private var notes: [String] = []
  private var size = 0
  private var mutedCount = 0
  private(set) var hasMore = false

  init(_ arguments: Arguments, limit standard: Int) throws {
    self.arguments = arguments
    items = ItemText(calendar: arguments.calendar)
    offset = min(try arguments[.offset] ?? 0, Item.validIds.upperBound)
    limit = min(try arguments[.limit] ?? standard, Self.mostEntries)
  }

  /// How many entries from the start of a list tell whether there is more.
  var reach: Int { offset + limit + 1 }

  /// Takes a whole page's notices, and its rows from the offset on.
  mutating func add<Row>(_ page: Page<Row>, as entry: @escaping (Row) -> String) {
    note(page)
    add(page.rows.dropFirst(offset).lazy.map(entry))
  }

  /// Takes hits that start at the offset.
  mutating func add(_ results: SearchResults, isWhole: Bool = false) throws {
    let page = try results.page.whole()
    note(page)
    add(
      page.rows.lazy.map { [items, arguments] in items.entry($0, isWhole: isWhole || arguments.has(.full)) })
  }

  mutating func head(_ line: String) { heading.append(line) }

  /// Takes the entries from the offset on, for as long as there is room.
  mutating func add(_ rest: some Sequence<String>) {
    for entry in rest {
      guard !hasMore, entries.count < limit, entries.isEmpty || size + entry.utf8.count <= Self.byteBudget
      else {
        hasMore = true
        return
      }
      let isTooLong = entry.utf8.count > 2 * Self.byteBudget
      entries.append(
        isTooLong ? String(bytes: entry.utf8.prefix(2 * Self.byteBudget)) + " [cut short]" : entry)
      size += entry.utf8.count
    }
  }

  mutating func note<Row>(_ page: Page<Row>) {
    note(page.notices)
    mutedCount += page.mutedCount
  }

  mutating func note(_ notices: [Notice]) {
    for notice in notices {
      switch notice {
      case .mayHaveMore: break
      case .onlyTopOfEachDay(let count):
        notes.append("Only each day's \(count) highest are listed; top=0 lists all.")
      case .moreLooseHits: notes.append("There may be more loose matches; loose=true lists them.")
      case .commentsMatch(let count, let isLowerBound, let besideStories):
        let (opening, comments) = Notice.commentsMatchParts(
          count, isLowerBound: isLowerBound, besideStories: besideStories)
        notes.append("\(opening) \(comments); use in=comments.")
      case .needsOtherScope(.comments): notes.append("Only comments can pass that filter; use in=comments.")
      default: notes.append(notice.text)
      }
    }
  }

  var text: String {
    let muted =
      mutedCount > 0 ? ["The user's mutes hide \(mutedCount.counting("item")); no_mute=true shows them."] : []
    let more = hasMore ? ["There is more: call again with offset=\(offset + entries.count)."] : []
    let end = entries.isEmpty && offset > 0 ? ["There is nothing at offset \(offset)."] : []
    return (heading + (notes + muted).map { "Note: " + $0 } + entries + more + end).joined(separator: "\n")
  }
}
