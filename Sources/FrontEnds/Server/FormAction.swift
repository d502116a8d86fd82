import Basics
import HTTP
import HackerNews
import Platform
import Services

/// What a posted form does. With the field `back` it then leads there; a script leaves that out.
struct FormAction {
  /// Those that only forms have.
  private enum Fields {
    static let ids = Parameter<[Int]>("id", as: nil, "") { text, _ in try [text].itemIds }
    static let tags = Parameter.text("tags").repeated
    static let shownTags = Parameter.text("old_tags").repeated
    static let note = Parameter.text("note")
    static let shownNote = Parameter.text("old_note")
    static let sure = Parameter.flag("sure", "")
    static let step = Parameter.number("step")
    static let user = Parameter.text("user")
    static let day = Parameter.days("day")
  }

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
  private let form: Request.Fields
  private let fields: Arguments
  private let mayFetch: Bool
  private let services: Services
  private let step = Locked<Step?>(nil)

  init(_ request: Request, options: Responder.Options, services: Services) throws(Refusal) {
    guard let kind = Kind(path: Address(of: request).path) else { throw .onlyReads }
    self.kind = kind
    form = request.form
    fields = Arguments(page: form, calendar: services.calendar)
    mayFetch = options.mayFetch
    self.services = services.with { [step] in $0.onStep = { made in step.withLock { $0 = made } } }
  }

  func perform(leaving pending: PendingOutcome) throws -> Response {
    var outcome: Outcome?
    switch kind {
    case .markRead, .markUnread:
      try services.mark(try fields.value(of: Fields.ids), read: kind == .markRead)
    case .noteReading: try services.noteReading(try fields[Fields.ids.repeated]?.flatMap(\.self) ?? [])
    case .undo: outcome = try undo()
    case .addBookmark: try services.edit(BookmarkEdit(ids: [try fields.value(of: .id)]))
    case .editBookmark:
      if try editBookmark() { outcome = Outcome(text: "The note had changed elsewhere, so both are kept.") }
    case .removeBookmark:
      let id = try fields.value(of: .id)
      do {
        try services.removeBookmarks([id], isConfirmed: fields.has(Fields.sure))
      } catch {
        guard error == .mistake(.unconfirmedRemoval(id: id)) else { throw error }
        return .redirect(to: Address.item(id).at("/bookmarks/edit").with(.back, back).description)
      }
    case .addMute, .removeMute:
      _ = try services.setMutes(try fields.value(of: .muteRules), isOn: kind == .addMute)
    case .addWatch: _ = try services.add(try WatchRequest(fields))
    case .removeWatch: try services.removeWatch(named: try fields.value(of: .watchName))
    case .finishCatchup: try services.markRead(try CatchupReceipt(form: form, services: services))
    case .fetch: try fetch()
    }
    if let step = step.withLock({ $0 }) {
      outcome = Outcome(text: outcome?.text ?? step.summary.asSentence, stepId: step.id)
    }
    guard let back else { return Response(forScript: outcome) }
    if let outcome { pending.leave(outcome, for: back) }
    let row =
      [.addBookmark, .removeBookmark, .editBookmark].contains(kind) ? fields.text(of: .id)?.wholeNumber : nil
    return .redirect(to: back + (row.map { "#\($0)" } ?? ""))
  }

  /// Whatever was sent, it is a place on this server.
  private var back: String? { fields.text(of: .back).map { Address(of: Request("GET", $0)).description } }

  /// Returns whether the note had changed since the form was made.
  private func editBookmark() throws -> Bool {
    var edit = BookmarkEdit(ids: [try fields.value(of: .id)])
    edit.setTags(try fields[Fields.tags] ?? [], inPlaceOf: try fields[Fields.shownTags] ?? [])
    let note = try fields[Fields.note]?.lines.joined(separator: "\n").trimmed ?? ""
    let shown = try fields[Fields.shownNote]?.lines.joined(separator: "\n").trimmed ?? ""
    edit.note = note == shown ? nil : note
    edit.shownNote = shown
    return try services.edit(edit).rows.contains { $0.outcome == .keptNewerNote }
  }

  private func undo() throws -> Outcome {
    guard let undone = try services.undo(expecting: try fields[Fields.step]) else {
      return Outcome(text: "There is nothing to undo.")
    }
    return Outcome(text: undone.sentences.joined(separator: " "))
  }

  private func fetch() throws {
    guard mayFetch else { throw Refusal(.forbidden, "this server was started without --fetch") }
    if let name = try fields[Fields.user] { return try services.fetch(.member(name)) }
    if let days = try fields[Fields.day] {
      guard days.count <= Self.mostDaysToFetch else {
        let command = Remedy.syncDays(days, storiesOnly: true).command
        throw Refusal(
          .badRequest, "a page fetches up to \(Self.mostDaysToFetch) days; '\(command)' gets these")
      }
      return try services.fetch(.stories(DayRequest(.days(days), minPoints: 0)))
    }
    let id = try fields.value(of: .id)
    try services.fetch(.threads(around: [id]))
    guard try services.unarchived(among: [id]).isEmpty else {
      throw Refusal(.notFound, "the site has no item \(id), or none yet")
    }
  }
}
