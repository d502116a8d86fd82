import Basics
import HackerNews
import Services
import TerminalText
import Wording

/// An item in a list, with what is shown beside it.
package struct ListedItem: Sendable {
  var entry: Entry
  /// A comment's story.
  var story: Item?
  var rank: Int?
  var bookmark: Bookmark?
  /// What made it a search's hit.
  var excerpt: String?
  /// Set where the list itself says how many comments are new.
  var newComments: Int?
  /// Counted once the story is read.
  var unreadComments = 0
  /// Said of a comment, as in "3 replies".
  var replies: String?
  var isLoose = false
}

extension ListedItem {
  init(_ hit: Hit) {
    self.init(
      entry: hit.entry, story: hit.story, excerpt: hit.excerpt ?? hit.snippet, replies: hit.repliesText,
      isLoose: hit.isUnasked)
  }
}

enum ListRow {
  case hit(ListedItem)
  /// `doubt` says what the archive may lack of it.
  case day(Day, doubt: String? = nil)
  case heading(String)
  case note(String)
  case profile(Profile)

  var hit: ListedItem? { if case .hit(let hit) = self { hit } else { nil } }
  var day: Day? { if case .day(let day, _) = self { day } else { nil } }
}

/// Lays out the rows of the reader's lists.
struct RowLayout {
  let theme: Theme
  let isCompact: Bool
  var showsDates = true
  /// Whether a compact row has its date too, as a search's hits come from any year.
  var datesCompactRows = false

  private var width: Int { theme.proseWidth }

  func lines(_ row: ListRow, isSelected: Bool = false) -> [Line] {
    switch row {
    case .hit(let hit): return lines(hit, isSelected: isSelected)
    case .day(let day, let doubt):
      let remark = doubt.map { Line("  " + $0, .dim) } ?? Line()
      return [rule(after: (theme.heading(for: day) + remark).truncated(to: width - 2, ellipsis: ""))]
    case .heading(let text): return [rule(after: Line(text, .bold))]
    case .note(let text):
      return Line(text).wrapped(to: width - 2, keepsLinksWhole: false).map { Line(" ") + $0 }
    case .profile(let profile):
      var inset = theme
      inset.width = width - 2
      return inset.lines(profile, fitsScreen: true).map { Line(" ") + $0 } + [Line()]
    }
  }

  private func lines(_ hit: ListedItem, isSelected: Bool) -> [Line] {
    let item = hit.entry.item
    let lead =
      Line(isSelected ? theme.glyphs.pointer : " ", [.bold, .accent]) + theme.marks(hit.entry)
      + Line((item.score.map(String.init) ?? "").rightAligned(in: 5) + " ", .accent)
    let rank = Line(hit.rank.map { "\($0). " } ?? "", .dim)
    var headline = item.isComment ? theme.byline(ofComment: item, in: hit.story) : theme.headline(hit.entry)
    if isSelected { headline = headline.adding(.bold) }
    let unread = hit.unreadComments > 0 ? Line("\(hit.unreadComments.grouped) unread", .dim) : nil
    let news =
      hit.newComments.flatMap { $0 > 0 ? Line("\($0.grouped) new", [.bold, .accent]) : nil } ?? unread
    let replies = hit.replies.map { Line($0, .dim) }
    let snippet = hit.excerpt ?? theme.highlighter.snippet(of: item)
    let repeatsTitle = snippet == (item.plainTitle ?? "")
    let isDimmed = hit.entry.isRead && theme.dimsRead
    let excerpt = repeatsTitle ? nil : theme.highlighted(Line(snippet, isDimmed ? .dim : []))
    let indent = Line(.spaces(lead.width))
    guard !isCompact else {
      let place = hit.story?.plainTitle.map { fitted(Line(" on " + $0, .dim), to: width / 3) } ?? Line()
      let text =
        item.isComment
        ? Line(item.by ?? "", .bold) + place + Line(": ") + (excerpt ?? Line()) : rank + headline
      let count =
        item.descendants.map { Line(max(0, $0).counting(width < 100 ? "cmt" : "comment"), .dim) } ?? replies
      let date = item.time.flatMap { datesCompactRows ? Line("\(theme.calendar.day(of: $0))", .dim) : nil }
      let facts = width < 60 ? news ?? Line() : theme.joined([news, count, date])
      return [fitted(lead + text, to: width - facts.width - 2).padded(to: width - facts.width - 1) + facts]
    }
    let facts = theme.joined([
      news, item.descendants.map { Line(max(0, $0).counting("comment"), .dim) } ?? replies,
      item.isComment ? nil : item.by.map { Line($0, .dim) }, item.time.map { Line(moment($0), .dim) },
    ])
    let room = width - lead.width - 1
    let title =
      item.isComment
      ? [fitted(headline + theme.separator + facts, to: room)]
      : (rank + headline).wrapped(to: room, keepsLinksWhole: false)
    let below = [item.isComment ? nil : facts, excerpt, hit.bookmark.flatMap(theme.remarks)].compactMap {
      $0.map { fitted($0, to: room) }
    }
    return (title.prefix(3) + below).enumerated().map { ($0 == 0 ? lead : indent) + $1 }
  }

  private func moment(_ time: Int) -> String {
    let text = theme.moment(time)
    return showsDates || text.hasSuffix("ago") || text.count < 16 ? text : String(text.suffix(5))
  }

  private func rule(after title: Line) -> Line {
    Line(" ") + title
      + Line(" " + String(repeating: theme.glyphs.rule, count: max(0, width - title.width - 3)), .dim)
  }

  private func fitted(_ line: Line, to width: Int) -> Line {
    line.truncated(to: max(1, width), ellipsis: theme.glyphs.ellipsis)
  }
}

extension [ListRow] {
  /// The row of the first of these items that has one.
  func position(ofFirstAmong ids: [Int]) -> Int? {
    let positions = Dictionary(zip(map { $0.hit?.entry.item.id }, 0...)) { first, _ in first }
    return ids.lazy.compactMap { positions[$0] }.first
  }
}
