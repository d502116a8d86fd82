import Basics
import HTTP
import HackerNews
import Platform
import Presentation
import SearchText
import Services

/// What a posted form does. With the field `back` it then leads there; a script leaves that out.
struct Action {
  enum Kind: String {
    case markRead = "/read"
    case markUnread = "/unread"
    case noteReading = "/seen"
    case undo = "/undo"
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

  static let mostDaysToFetch = 31

  private let kind: Kind
  private let fields: NamedValues
  private let mayFetch: Bool
  private let services: Services
  private let step = Locked<Step?>(nil)

  init(_ request: Request, options: Site.Options, services: Services) throws(Refusal) {
    guard let kind = Kind(path: Address(of: request).path) else { throw .onlyReads }
    self.kind = kind
    fields = NamedValues(request.form)
    mayFetch = options.mayFetch
    self.services = services.with { [step] in $0.onStep = { made in step.withLock { $0 = made } } }
  }

  func perform(leaving pending: PendingOutcome) throws -> Response {
    var outcome: Outcome?
    switch kind {
    case .markRead, .markUnread:
      try services.mark(try [fields.required("id")].itemIds, read: kind == .markRead)
    case .noteReading: try services.noteReading(try fields.all("id").itemIds)
    case .undo: outcome = try undo()
    case .addBookmark: try services.edit(BookmarkEdit(ids: [try fields.itemId()]))
    case .editBookmark:
      if try editBookmark() { outcome = Outcome(text: "The note had changed elsewhere, so both are kept.") }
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
    case .finishCatchup: try services.markRead(try CatchupReceipt(fields: fields, services: services))
    case .fetch: try fetch()
    }
    if let step = step.withLock({ $0 }) {
      outcome = Outcome(text: outcome?.text ?? step.summary.asSentence, stepId: step.id)
    }
    guard let back else { return Response(forScript: outcome) }
    if let outcome { pending.leave(outcome, for: back) }
    let row = [.addBookmark, .removeBookmark, .editBookmark].contains(kind) ? fields["id"]?.wholeNumber : nil
    return .redirect(to: back + (row.map { "#\($0)" } ?? ""))
  }

  /// Whatever was sent, it is a place on this server.
  private var back: String? { fields["back"].map { Address(of: Request("GET", $0)).description } }

  /// Returns whether the note had changed since the form was made.
  private func editBookmark() throws -> Bool {
    var edit = BookmarkEdit(ids: [try fields.itemId()])
    edit.addedTags = Bookmark.tags(from: fields.all("tags"))
    // Only a tag that the form showed is taken off, so one that was added elsewhere meanwhile stays.
    edit.removedTags = Bookmark.tags(from: fields.all("old_tags")).filter { !edit.addedTags.contains($0) }
    let note = fields["note"]?.lines.joined(separator: "\n").trimmed ?? ""
    let shown = fields["old_note"]?.lines.joined(separator: "\n").trimmed ?? ""
    edit.note = note == shown ? nil : note
    edit.shownNote = shown
    return try services.edit(edit).rows.contains { $0.outcome == .keptNewerNote }
  }

  /// The command replaces a watch of the same name. In a form that would be a slip.
  private func addWatch() throws {
    _ = try services.addWatch(
      named: try fields.required("name").trimmed, query: try fields.required("q"),
      scope: try fields.choice("in"),
      mayReplace: false)
  }

  private func undo() throws -> Outcome {
    guard let undone = try services.undo(expecting: try fields.number("step")) else {
      return Outcome(text: "There is nothing to undo.")
    }
    return Outcome(text: undone.sentences.joined(separator: " "))
  }

  private func fetch() throws {
    guard mayFetch else { throw Refusal(.forbidden, "this server was started without --fetch") }
    if let name = fields["user"] { return try services.fetch(.member(name)) }
    if let days = try fields["day"].map(services.calendar.days) {
      guard days.count <= Self.mostDaysToFetch else {
        let command = Remedy.syncDays(days, storiesOnly: true).command
        throw Refusal(
          .badRequest, "a page fetches up to \(Self.mostDaysToFetch) days; '\(command)' gets these")
      }
      return try services.fetch(.stories(DayRequest(.days(days), minPoints: 0)))
    }
    let id = try fields.itemId()
    try services.fetch(.threads(around: [id]))
    guard try services.unarchived(among: [id]).isEmpty else {
      throw Refusal(.notFound, "the site has no item \(id), or none yet")
    }
  }
}
