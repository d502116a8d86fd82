import Basics
import HackerNews
import Import

/// A row for each item, with its whole text, and nothing else.
struct CSVStyle: DocumentStyle {
  let extraColumn: String?
  let hasComments: Bool

  var listFrame: (opening: [String], closing: [String]) { ([], []) }
  var closing: [String] { [] }

  func opening(title: String) -> [String] {
    let names = "id,type,title,url,hn_url,by,time,score,comments,parent,story,text"
    return [
      CSVText.row(
        [names] + (extraColumn.map { [$0] } ?? []) + (hasComments ? ["story_title", "replies"] : []))
    ]
  }

  func heading(_ text: String) -> [String] { [] }

  func text(_ blocks: [Block]) -> [String] { [] }

  func lines(of row: DocumentRow) -> [String] {
    let item = row.item
    let references = [item.container, item.story].map { $0.map(String.init) }
    let fields =
      CSVText.fields(of: item, title: item.plainTitle) + references + [CSVText.field(item.plainText)]
    let extra = row.extra.flatMap { Int($0) }.map(String.init) ?? CSVText.field(row.extra)
    let ofComment =
      item.isComment ? [CSVText.field(row.story?.plainTitle), row.replies.map(String.init)] : [nil, nil]
    return [CSVText.row(fields + (extraColumn == nil ? [] : [extra]) + (hasComments ? ofComment : []))]
  }

  func lines(ofThread rows: [Discussion.Row], story: Item?) -> [String] {
    rows.flatMap { row in
      var listed = DocumentRow(row.entry.item, story: story, extra: String(row.depth))
      listed.replies = row.replies
      return lines(of: listed)
    }
  }

  func lines(of chapter: EnclosedChapter) -> [String] {
    lines(ofThread: chapter.comments, story: chapter.story)
  }
}

extension CSVText {
  /// Its id, type, title, link, page on the site, author, time, points and comments.
  static func fields(of item: Item, title: String?) -> [String?] {
    [
      String(item.id), field(item.type), field(title), field(item.url.flatMap(WebAddress.init)?.text),
      item.discussionURL, field(item.by), item.time.map(Timestamp.iso), item.score.map(String.init),
      item.descendants.map { String(max(0, $0)) },
    ]
  }

  /// Without the line feed that follows its carriage return.
  static func row(_ fields: [String?]) -> String { fields.map { $0 ?? "" }.joined(separator: ",") + "\r" }
}
