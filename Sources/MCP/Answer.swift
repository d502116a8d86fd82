import Basics
import HackerNews
import Presentation
import Services

/// A tool's text: as many entries of a list as fit, and how to ask for the rest.
struct Answer {
  /// About 4,000 tokens.
  private static let byteBudget = 16000
  private static let mostEntries = 500

  let offset: Int
  let limit: Int
  private var heading: [String] = []
  private var entries: [String] = []
  private var notes: [String] = []
  private var size = 0
  private var mutedCount = 0
  private(set) var hasMore = false

  init(_ arguments: NamedValues, limit standard: Int = mostEntries) throws(Failure) {
    offset = min(try arguments.number("--offset") ?? 0, Item.validIds.upperBound)
    limit = min(try arguments.limit(default: standard), Self.mostEntries)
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
      case .onlyCommentsMatch(let count, _):
        notes.append("No story matches, but \(count.grouped) with in=comments.")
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

/// Items as compact text. What their authors wrote is indented, so that it cannot pass for a line of ours.
struct ItemText {
  let calendar: Calendar

  func entry(_ item: Item, story: Item? = nil, remarks: [String?] = [], text: String? = nil) -> String {
    let facts = [
      item.score?.counting("point"), item.descendants.map { max(0, $0).counting("comment") },
      item.isComment ? nil : item.by.map { "by \($0)" }, item.time.map { calendar.day(of: $0).description },
      item.isComment ? story.map { "story \($0.id)" } : nil, item.dead ? "dead" : nil,
      item.deleted ? "deleted" : nil,
    ]
    let heading = ["[\(item.id)] \(item.name(in: story))"] + facts + remarks + [item.safeURL]
    return Self.entry(heading: heading, text: text)
  }

  func entry(_ hit: Hit, isWhole: Bool = false, remark: String? = nil) -> String {
    let item = hit.entry.item
    let excerpt = hit.snippet == item.plainTitle ? nil : hit.snippet
    let remarks = [remark, hit.match == .loose ? "loose match" : nil]
    return entry(
      item, story: hit.story, remarks: remarks, text: isWhole ? item.plainText ?? excerpt : excerpt)
  }

  func entry(_ row: Discussion.Row, submitter: String?) -> String {
    let item = row.entry.item
    guard row.depth > 0 else {
      return entry(item, remarks: [item.url == nil ? nil : item.discussionURL], text: item.plainText)
    }
    let author = item.by.map { $0 + ($0 == submitter ? " (submitter)" : "") } ?? "unknown"
    let name = item.type == "pollopt" ? "poll option, \(max(0, item.points).counting("vote"))" : author
    let heading = [
      "[\(item.id)] \(row.isPlaceholder ? row.absence : name)",
      item.time.map { calendar.day(of: $0).description },
      row.depth > 1 ? item.parent.map { "reply to \($0)" } : nil,
    ]
    return Self.entry(heading: heading, text: item.plainText)
  }

  static func entry(heading: [String?], text: String?) -> String {
    let line = heading.compactMap(\.self).joined(separator: " | ").split(whereSeparator: \.isNewline).joined(
      separator: " ")
    return ([line] + indented(text ?? "")).joined(separator: "\n")
  }

  static func indented(_ text: String) -> [String] {
    text.split(whereSeparator: \.isNewline).map { "  " + $0 }
  }
}
