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
    static let top = Parameter.number("top")
    static let folded = Parameter<[Int]>("folded", as: nil, "") { text, _ in try [text].itemIds }
    static let opened = Parameter<[Int]>("opened", as: nil, "") { text, _ in try [text].itemIds }
    static let newest = Parameter.number("newest")
    static let device = Parameter<String>("device", as: nil, "", expected: "up to 32 letters and digits") {
      text, _ in
      text.utf8.count <= 32 && text.utf8.allSatisfy(\.isAlphanumeric) ? text : nil
    }
    static let madeAt = Parameter<Int>("at", as: nil, "", expected: "a time in milliseconds") { text, _ in
      text.wholeNumber.flatMap { Item.validTimes.contains($0 / 1000) ? $0 : nil }
    }
    static let seenUntil = Parameter.number("seen")
  }

  enum Kind: String {
    case markRead = "/read"
    case markUnread = "/unread"
    case noteReading = "/seen"
    case noteVisit = "/place"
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

  private let kind: Kind
  private let form: Request.Fields
  private let fields: Arguments
  private let fetches: Fetches
  private let services: Services
  private let step = Locked<Step?>(nil)

  init(_ request: Request, fetches: Fetches, services: Services) throws(Refusal) {
    guard let kind = Kind(path: Address(of: request).path) else { throw .onlyReads }
    self.kind = kind
    form = request.form
    fields = Arguments(page: form, calendar: services.calendar)
    self.fetches = fetches
    self.services = services.with { [step] in $0.onStep = { made in step.withLock { $0 = made } } }
  }

  func perform(leaving pending: PendingOutcome) throws -> Response {
    var outcome: Outcome?
    let stamp = try stamp
    switch kind {
    case .markRead, .markUnread:
      try services.mark(try fields.value(of: Fields.ids), read: kind == .markRead, stamp: stamp)
    case .noteReading:
      try services.noteReading(try fields[Fields.ids.repeated]?.flatMap(\.self) ?? [], stamp: stamp)
    case .noteVisit: try noteVisit(stamp: stamp)
    case .undo: outcome = try undo()
    case .editBookmark:
      if try editBookmark() { outcome = Outcome(text: "The note had changed elsewhere, so both are kept.") }
    case .addBookmark, .removeBookmark:
      let id = try fields.value(of: .id)
      do {
        try setBookmark(id, isOn: kind == .addBookmark, stamp: stamp)
      } catch {
        guard error == .mistake(.unconfirmedRemoval(id: id)) else { throw error }
        return .redirect(to: Address.item(id).at("/bookmarks/edit").with(.back, back).description)
      }
    case .addMute, .removeMute:
      _ = try services.setMutes(try fields.value(of: .muteRules), isOn: kind == .addMute)
    case .addWatch: _ = try services.add(try WatchRequest(fields))
    case .removeWatch: try services.removeWatch(named: try fields.value(of: .watchName))
    case .finishCatchup: try services.markRead(try CatchupReceipt(form: form, services: services))
    case .fetch: if let progress = try fetches.follow(try Remedy(fields), leading: back) { return progress }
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

  /// A script stamps each change, which may then wait on its device.
  private var stamp: ChangeStamp? {
    get throws {
      try fields[Fields.device].map {
        ChangeStamp(
          device: $0, time: try fields.value(of: Fields.madeAt), seenUntil: try fields[Fields.seenUntil])
      }
    }
  }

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

  private func setBookmark(_ id: Int, isOn: Bool, stamp: ChangeStamp?) throws(ServiceError) {
    if let stamp {
      try services.setBookmark(id, isOn: isOn, stamp: stamp)
    } else if isOn {
      try services.edit(BookmarkEdit(ids: [id]))
    } else {
      try services.removeBookmarks([id], isConfirmed: fields.has(Fields.sure))
    }
  }

  /// A view of a part of the thread sends no place.
  private func noteVisit(stamp: ChangeStamp?) throws {
    let folded = try fields[Fields.folded] ?? []
    let place = try fields[Fields.top].map { ThreadPlace(selected: $0, top: $0, topLine: 0, folded: folded) }
    try services.noteVisit(
      to: try fields.value(of: .id), newestId: try fields.value(of: Fields.newest), place: place,
      opened: try fields[Fields.opened] ?? [], stamp: stamp
    )
  }
}
