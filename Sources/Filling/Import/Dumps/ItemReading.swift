import Basics
import HackerNews

/// What the place of a record in its file says about it.
struct Surroundings {
  /// The type that its table or list is named after.
  var type: String?
  var parent: Int?
  var story: Int?

  /// For the records under a name such as "comments" or "hn_stories".
  init(name: String = "") {
    let plain = Column.plain(name)
    let endings = [
      ("comment", "comment"), ("comments", "comment"), ("replies", "comment"), ("story", "story"),
      ("stories", "story"), ("jobs", "job"), ("polls", "poll"),
    ]
    type = endings.first { plain.hasSuffix($0.0) }?.1
  }

  init(below item: Item) {
    (type, parent, story) = ("comment", item.id, item.isPost ? item.id : item.story)
  }
}

/// Makes an item of a record, field by field.
struct ItemReading {
  /// Nil if the record has no valid id.
  private(set) var item: Item?
  /// The file's own number for the record, if it has one beside the site's id.
  private(set) var rowNumber: Int?
  /// What is wrong with the fields that could not be read.
  private(set) var faults: [String] = []
  private var record: Record
  private var draft = Item(id: 0)

  init(_ record: Record, in surroundings: Surroundings, dateOrder: Timestamp.FieldOrder?) {
    self.record = record
    if !record.isVerbatim { passOverOthersFields() }
    readReferences()
    readWords()
    draft.type = readType(in: surroundings)
    guard let id = readId() else { return }
    draft.id = id
    draft.time = readTime(order: dateOrder)
    draft.dead = read(.dead, as: "true or false", \.flag) ?? false
    draft.deleted = read(.deleted, as: "true or false", \.flag) ?? false
    readCounts()
    fitToType(in: surroundings)
    item = draft
  }

  private var isReply: Bool { draft.isComment || draft.type == "pollopt" }

  private var isVerbatim: Bool { record.isVerbatim && draft.url?.hasPrefix("item?") != true }

  /// The items that the record's links lead to.
  private var links: [Int] { record.cells(.url).compactMap(\.linkedId) }

  /// Only a story's link to its own page is relative.
  private var ownPage: Int? {
    guard !isVerbatim else { return nil }
    return record.cells(.url).first { $0.token?.hasPrefix("item?") == true }?.linkedId
  }

  private mutating func passOverOthersFields() {
    guard record.first(.title) != nil else { return }
    // A story joined to its comments, of which only the story's own columns can be told apart.
    if let comment = record.first(.commentId)?.id, let id = record.first(.id)?.id, id != comment,
      record.has(.url)
    {
      record.passOver {
        $0.field == .commentId || $0.column.plainName == "commenttext" || $0.field == .parent
      }
    }
    // Beside a link, "content" is what a scraper found there.
    if let link = record.first(.url), link.linkedId == nil, record.first(.parent) == nil,
      record.first(.commentId) == nil
    {
      record.passOver { $0.field == .text && $0.column.isVague }
    }
  }

  /// A type that is not known is kept, as the site may have new ones, unless the file has its own names for things.
  private mutating func readType(in surroundings: Surroundings) -> String? {
    guard let written = record.first(.type) else { return inferredType(in: surroundings) }
    if let known = written.knownType { return known }
    let others = record.cells(.type).lazy.compactMap(\.knownType)
    if let type = others.first ?? (record.isVerbatim ? nil : inferredType(in: surroundings)) {
      if others.isEmpty { record.passOver { $0.field == .type } }
      return type
    }
    return record.values.first { $0.field == .type && !$0.column.isVague }?.cell.token
  }

  private mutating func readReferences() {
    draft.parent = readReference(.parent)
    draft.poll = readReference(.poll)
    draft.story = readReference(.story)
    draft.kids = read(.kids, as: "a list of ids", \.ids).flatMap { $0.isEmpty ? nil : $0 }
    draft.parts = read(.parts, as: "a list of ids", \.ids).flatMap { $0.isEmpty ? nil : $0 }
  }

  private mutating func readWords() {
    draft.by = readText(.by, \.userName)
    draft.title = readText(.title, \.line)
    draft.url = record.isVerbatim ? readText(.url, \.line) : read(.url, as: "a link", \.line)
    draft.text = readText(.text, \.string) ?? readText(.plainText, \.string).map(Self.markup(ofPlain:))
  }

  private func inferredType(in surroundings: Surroundings) -> String? {
    if draft.poll != nil { return "pollopt" }
    if draft.parent != nil || record.first(.commentId)?.id != nil { return "comment" }
    if draft.parts != nil { return "poll" }
    let hasTitle = draft.title?.isEmpty == false
    if surroundings.type == "comment", hasTitle, record.has(.url), draft.story == nil { return "story" }
    if let named = surroundings.type { return named }
    let hasOwnId = record.has(.id) || record.has(.siteId)
    if hasTitle { return "story" }
    if draft.text != nil, draft.story != nil, hasOwnId { return "comment" }
    return record.first(.storyTitle) == nil || draft.text != nil ? nil : "story"
  }

  private mutating func readId() -> Int? {
    let faultCount = faults.count
    let plain = readReference(.id)
    let other = readReference(.itemId) ?? read(.page, as: "a link to an item", \.linkedId)
    var id = (draft.isComment ? readReference(.commentId) : nil) ?? readReference(.siteId)
    if id == nil, draft.isPost {
      id = other ?? draft.story ?? ownPage ?? plain ?? (record.isShownToBeItem ? links.last : nil)
    } else if id == nil {
      // A comment's id is above both its story's and any row number.
      id = [plain, other].compactMap(\.self).max()
    }
    guard let id else { return nil }
    faults.removeLast(faults.count - faultCount)
    if plain != id { rowNumber = plain }
    if let other, other < id { draft.story = draft.story ?? other }
    return id
  }

  private mutating func readTime(order: Timestamp.FieldOrder?) -> Int? {
    if record.values.count(where: { $0.field == .time }) > 1 {
      record.preferFirebaseTime()
      // "published" can be a flag too.
      record.passOver { $0.field == .time && $0.column.isVague && $0.cell.flag != nil }
      // A date in one column, and the time of day in another.
      let parts = record.cells(.time).compactMap(\.token)
      if let clock = parts.first(where: { $0.count <= 12 && $0.prefix(3).contains(":") }),
        let joined = parts.lazy.compactMap({ try? Timestamp.parse($0 + " " + clock, order: order) }).first
      {
        return joined
      }
    }
    let time = read(.time, as: "epoch seconds or a date") { (cell) throws(Failure) in
      cell.isAge ? nil : try cell.time(order: order)
    }
    return time == 0 ? nil : time
  }

  private mutating func readCounts() {
    let isTyped = draft.type.map(Item.types.contains) ?? false
    if !draft.isComment || record.isVerbatim { draft.score = read(.score, as: "a whole number", \.count) }
    if draft.isPost || !isTyped { draft.descendants = read(.descendants, as: "a whole number", \.count) }
    if draft.isComment, draft.score == 0 { draft.score = nil }
  }

  private mutating func fitToType(in surroundings: Surroundings) {
    if draft.isComment {
      draft.parent = draft.parent == draft.id ? nil : draft.parent ?? surroundings.parent
      draft.story = draft.story ?? surroundings.story
      // Tables repeat the story's title and link in each of its comments.
      draft.title = record.isVerbatim ? draft.title?.nonEmpty : nil
      draft.url = record.isVerbatim ? draft.url?.nonEmpty : nil
    } else if isReply {
      (draft.poll, draft.parent) = (draft.poll ?? draft.parent, nil)
    } else if draft.isPost {
      draft.title = draft.title ?? readText(.storyTitle, \.line)
      if !isVerbatim {
        if record.first(.text) == nil, record.first(.plainText) == nil { draft.text = nil }
        // Scrapers have the story's own page under the same names as its link.
        let targets = (record.cells(.url) + record.cells(.storyURL)).filter { $0.linkedId != draft.id }
        draft.url = targets.lazy.compactMap(\.line).first
      }
    }
    if draft.isPost || draft.story == draft.id { draft.story = nil }
  }

  private mutating func readReference(_ field: ItemField) -> Int? {
    read(field, as: "an id", \.id).flatMap { $0 == 0 ? nil : $0 }
  }

  /// Any words are a value here, "null" and "None" too.
  private mutating func readText(_ field: ItemField, _ parse: (Cell) -> String?) -> String? {
    let keepsEmpty = record.isVerbatim
    return read(field, as: "text", passingOver: { $0.isEmpty && !(keepsEmpty && $0.string != nil) }, parse)
  }

  /// The first of the field's values that can be read. Any that says something else counts as not read.
  private mutating func read<Value: Equatable>(
    _ field: ItemField, as kind: String, passingOver isAbsent: (Cell) -> Bool = \.isNull,
    _ parse: (Cell) throws(Failure) -> Value?
  ) -> Value? {
    guard record.has(field) else { return nil }
    var found: Value?
    var fault: String?
    for value in record.values where value.field == field && !isAbsent(value.cell) {
      var reason: String?
      do {
        if let parsed = try parse(value.cell) {
          if found != nil, found != parsed, field != .url { value.column.hasUnreadValue = true }
          found = found ?? parsed
          continue
        }
      } catch {
        reason = error.description
      }
      let isAmbiguous = reason?.contains("--date-order") == true
      if (value.column.isVague && !isAmbiguous) || value.cell.isAge || value.cell.token == "N/A"
        || found != nil
      {
        value.column.hasUnreadValue = true
      } else {
        let written = value.cell.token.map { "'\($0.prefix(40))'" } ?? "a list or an object"
        fault = fault ?? reason ?? "\(value.column.name) is \(written), not \(kind)"
      }
    }
    if let fault, found == nil { faults.append(fault) }
    return found
  }

  private static func markup(ofPlain text: String) -> String {
    text.lines.filter { !$0.trimmed.isEmpty }.map(Entities.escaped).joined(separator: "<p>")
  }
}
