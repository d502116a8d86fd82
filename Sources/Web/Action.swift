import Basics
import HTTP
import HackerNews
import SearchText
import Services

/// What a posted form does. With the field `back` it then leads there; a script leaves that out.
struct Action {
  enum Kind: String {
    case markRead = "/read"
    case markUnread = "/unread"
    case addBookmark = "/bookmarks/add"
    case editBookmark = "/bookmarks/edit"
    case removeBookmark = "/bookmarks/remove"
    case addMute = "/mutes/add"
    case removeMute = "/mutes/remove"
    case addWatch = "/watches/add"
    case removeWatch = "/watches/remove"
    case finishCatchup = "/catchup/done"
    case fetch = "/fetch"

    init?(path: String) { self.init(rawValue: path) }
  }

  private let kind: Kind
  private let fields: NamedValues
  private let mayFetch: Bool
  private let services: Services

  init(_ request: Request, options: Site.Options, services: Services) throws(Refusal) {
    guard let kind = Kind(path: Address(of: request).path) else { throw .onlyReads }
    self.kind = kind
    fields = NamedValues(request.form)
    mayFetch = options.mayFetch
    self.services = services
  }

  func perform() throws -> Response {
    switch kind {
    case .markRead, .markUnread:
      try services.mark(try ids(in: fields.required("id")), read: kind == .markRead)
    case .addBookmark: try services.edit(BookmarkEdit(ids: [try fields.itemId()]))
    case .editBookmark: try editBookmark()
    case .removeBookmark:
      let id = try fields.itemId()
      // A slip of the finger must not cost what the user wrote, so that takes the editor's own button.
      if !fields.has("sure"), let bookmark = try services.bookmark(id),
        bookmark.note != nil || !bookmark.tags.isEmpty
      {
        return .redirect(to: Address("/bookmarks/edit", ["id": String(id), "back": back]).description)
      }
      try services.removeBookmarks([id])
    case .addMute, .removeMute:
      _ = try services.setMutes([try MuteRule(parsing: try fields.required("rule"))], isOn: kind == .addMute)
    case .addWatch: try addWatch()
    case .removeWatch: try services.removeWatch(named: try fields.required("name"))
    case .finishCatchup: try services.markRead(try receipt())
    case .fetch: try fetch()
    }
    guard let back else { return Response(.noContent) }
    let row = [.addBookmark, .removeBookmark, .editBookmark].contains(kind) ? fields["id"]?.wholeNumber : nil
    return .redirect(to: back + (row.map { "#\($0)" } ?? ""))
  }

  /// Whatever was sent, it is a place on this server.
  private var back: String? { fields["back"].map { Address(of: Request("GET", $0)).description } }

  private func ids(in text: String?) throws -> [Int] {
    try (text ?? "").split(separator: " ").map { try Item.id(from: String($0)) }
  }

  private func editBookmark() throws {
    var edit = BookmarkEdit(ids: [try fields.itemId()])
    edit.addedTags = Bookmark.tags(from: fields.all("tags"))
    // Only a tag that the form showed is taken off, so one that was added elsewhere meanwhile stays.
    edit.removedTags = Bookmark.tags(from: fields.all("old_tags")).filter { !edit.addedTags.contains($0) }
    let note = fields["note"]?.lines.joined(separator: "\n").trimmed ?? ""
    let shown = fields["old_note"]?.lines.joined(separator: "\n").trimmed ?? ""
    edit.note = note == shown ? nil : note
    try services.edit(edit)
  }

  /// The command replaces a watch of the same name. In a form that would be a slip.
  private func addWatch() throws {
    let name = try fields.required("name").trimmed
    let query = try fields.required("q")
    if let old = try services.watches().first(where: { $0.name == name && $0.query != query }) {
      throw Refusal(
        .badRequest, "'\(name)' watches '\(old.query)' already; remove that, or choose another name")
    }
    _ = try services.addWatch(named: name, query: query, scope: try fields.choice("in"))
  }

  private func receipt() throws -> CatchupReceipt {
    var receipt = CatchupReceipt()
    receipt.readIds = try ids(in: fields["read"])
    receipt.countedIds = try ids(in: fields["counted"])
    for watch in try services.watches() {
      for (name, value) in fields.pairs where name == watch.fieldName {
        receipt.reports.append((watch, try ids(in: value)))
      }
    }
    return receipt
  }

  private func fetch() throws {
    guard mayFetch else { throw Refusal(.forbidden, "this server was started without --fetch") }
    if let name = fields["user"] { return try services.fetch(.member(name)) }
    if let days = fields["day"] {
      return try services.fetch(.stories(DayRequest(.days(try services.calendar.days(days)), minPoints: 0)))
    }
    let id = try fields.itemId()
    try services.fetch(.threads(around: [id]))
    guard try services.unarchived(among: [id]).isEmpty else {
      throw Refusal(.notFound, "the site has no item \(id), or none yet")
    }
  }
}

extension Watch {
  /// A watch that has been replaced since the page was made has another.
  fileprivate var fieldName: String { "watch \(name) \(changed)" }
}

extension CatchupReceipt {
  /// The fields that `Action` reads it back from.
  var fields: [HTML] {
    [.hidden("read", readIds.fieldValue), .hidden("counted", countedIds.fieldValue)]
      + reports.map { .hidden($0.fieldName, $1.fieldValue) }
  }
}
