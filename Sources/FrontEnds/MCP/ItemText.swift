import Basics
import HackerNews
import Services
import Wording

/// Items as compact text. What their authors wrote is indented, so that it cannot pass for a line of ours.
struct ItemText {
  let calendar: LocalCalendar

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
    let excerpt = hit.excerpt
    let remarks = [hit.repliesText, remark, hit.match == .loose ? "loose match" : nil]
    return entry(
      item, story: hit.story, remarks: remarks, text: isWhole ? item.plainText ?? excerpt : excerpt)
  }

  func entry(_ row: Discussion.Row, submitter: String?, isFolded: Bool) -> String {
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
      isFolded ? row.replies.counting("reply", "replies") : nil,
    ]
    return Self.entry(heading: heading, text: isFolded ? row.firstWords : item.plainText)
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
