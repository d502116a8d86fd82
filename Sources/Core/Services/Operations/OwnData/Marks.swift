import Archive
import Basics
import HackerNews
import JSON
import SearchText
import UserData

package typealias ChangeStamp = UserData.ChangeStamp

package struct MarkRequest: ServiceRequest {
  package enum Mark: String, CaseIterable, Sendable {
    case read, unread
  }

  private static let kind = Parameter<Mark>.choice("mark").asWord("'read' or 'unread'").required
  private static let day = Parameter.days("day", "Mark the stories of these days")

  package static let fields: [Field<Self>] = [
    Field(\.mark, kind), Field(\.ids, .ids),
    Field(\.days, day),
    Field(\.minPoints, .minPoints.explained("With --day: only stories with N points or more")),
    Field(.noMute),
  ]

  package var mark = Mark.read
  package var ids: [Int] = []
  /// In place of ids: just the stories that these days list now, so that a late riser stays as it is.
  package var days: ClosedRange<Day>?
  package var minPoints: Int?

  package init() {}

  package static func check(_ arguments: Arguments) throws {
    let byDay = Usage(chosenBy: [day.signature], takes: [Signature](.minPoints, .noMute))
    _ = try arguments.choose(among: [Usage(takes: [Signature](.ids)), byDay])
    guard try arguments[kind] == nil || arguments.has(day) || arguments.has(.ids) else {
      throw Mistake.missing(Parameter.ids.signature)
    }
  }
}

/// Read marks and mutes.
extension Services {
  /// The items with their marks as they are now.
  package func entries(for items: [Item]) throws(ServiceError) -> [Entry] {
    try withoutMutes.read { reader in try reader.snapshot { try items.map(reader.entry(for:)) } }
  }

  package func entry(for item: Item) throws(ServiceError) -> Entry { try entries(for: [item])[0] }

  package func mark(_ ids: [Int], read isRead: Bool, stamp: ChangeStamp? = nil) throws(ServiceError) {
    try change { state in
      try stamp.map { try state.mark(ids, read: isRead, stamp: $0) } ?? state.mark(ids, read: isRead)
    } as: {
      "marked \(ids.naming("item")) as \(isRead ? "read" : "unread")"
    }
  }

  /// The rows are the ids that were marked.
  package func mark(_ request: MarkRequest) throws -> Page<Int> {
    var marked = Page(rows: request.ids.uniqued)
    try request.days.map { try days(DayRequest(.days($0), minPoints: request.minPoints)) }?.forEachPage {
      page in
      marked.rows += page.rows.flatMap(\.stories).map(\.item.id)
      marked.mutedCount += page.mutedCount
    }
    try mark(marked.rows, read: request.mark == .read)
    return marked
  }

  package func mutes() throws(ServiceError) -> [MuteRule] { try readState { try $0.muteRules() } }

  /// Turns rules on, or every spelling of them off. Says for each whether that changed anything.
  package func setMutes(_ rules: [MuteRule], isOn: Bool) throws(ServiceError) -> [Bool] {
    try change {
      try $0.setMutes(rules, isOn: isOn)
    } as: { outcomes in
      let changed = zip(rules, outcomes).filter(\.1).map { "'\($0.0.text)'" }
      return "\(isOn ? "added" : "removed") \(changed.naming("mute"))"
    }
  }
}

extension Parameter<[MuteRule]> {
  package static let muteRules = Parameter<MuteRule>("rule", as: nil, "") { text, _ in
    try MuteRule(parsing: text)
  }.repeated.asWords("a word, site:SITE or by:NAME")
}

extension MuteRule {
  package var json: JSONObject { ["rule": text, "kind": kind] }
}
