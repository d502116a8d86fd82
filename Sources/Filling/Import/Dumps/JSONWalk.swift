import Basics
import HackerNews
import JSON

/// Finds the items in a JSON value: in wrappers, in lists and below other items.
struct JSONWalk {
  private struct Step {
    let value: JSONValue
    var surroundings = Surroundings()
    /// The list that it is an element of, if that is one of replies.
    var list: ReplyList?
    /// Whether it is a fault if this is no item.
    var isExpected = false
  }

  /// A list of replies can be flat, with each one's depth.
  private final class ReplyList {
    var ancestors: [(depth: Int, id: Int)] = []
  }

  /// Under these names an empty list is an answer without hits, not a record of another kind.
  private static let listNames: Set = [
    "hits", "items", "data", "rows", "results", "stories", "posts", "comments",
  ]
  private static let idFields: [ItemField] = [.siteId, .commentId, .id, .itemId, .page]
  private static let contentFields: [ItemField] = [
    .type, .by, .time, .title, .url, .text, .plainText, .score, .descendants, .parent, .kids, .dead, .deleted,
    .storyTitle,
  ]

  private let sink: DumpSink
  private let place: (JSONValue) -> String
  /// Trees are walked with a list, as they can be thousands deep.
  private var steps: [Step] = []
  private var hasFoundEmptyList = false

  init(_ sink: DumpSink, place: @escaping (JSONValue) -> String) {
    self.sink = sink
    self.place = place
  }

  mutating func read(_ root: JSONValue, in surroundings: Surroundings = Surroundings(), mustHoldItems: Bool)
    throws
  {
    guard root.kind != .null else { return sink.passOverNull() }
    let recordsBefore = sink.itemCount + sink.faultCount
    steps = [Step(value: root, surroundings: surroundings, isExpected: mustHoldItems)]
    while let step = steps.popLast() {
      if let elements = step.value.elements {
        let list = step.surroundings.type == "comment" ? ReplyList() : nil
        let isExpected = step.surroundings.parent != nil
        steps += elements.reversed().filter(\.isContainer).map {
          Step(value: $0, surroundings: step.surroundings, list: list, isExpected: isExpected)
        }
      } else if step.value.kind == .object {
        try read(object: step)
      }
    }
    let hasFoundNothing = sink.itemCount + sink.faultCount == recordsBefore
    if mustHoldItems, hasFoundNothing, !hasFoundEmptyList, !root.isEmpty || root.kind == .object {
      try sink.refuseStray(root, at: place(root))
    }
  }

  private mutating func read(object step: Step) throws {
    let record = Record(step.value, columns: &sink.columns)
    if let inner = record.embeddedJSON {
      let outerPlace = place(step.value)
      var walk = JSONWalk(sink) { _ in outerPlace }
      return try walk.read(inner, in: step.surroundings, mustHoldItems: true)
    }
    if !record.containers.isEmpty, let table = JSONTable(step.value) {
      return try table.read(into: sink, at: place(step.value))
    }
    guard isRecord(record, isExpected: step.isExpected) else {
      step.value.forEachMember { if $1.string.map(Column.plain) == "hackernews" { sink.namesTheSite = true } }
      return unwrap(record, in: step.surroundings)
    }
    var surroundings = step.surroundings
    let depth = record.first(.depth)?.wholeNumber
    if let depth, let list = step.list {
      while list.ancestors.last.map({ $0.depth >= depth }) == true { list.ancestors.removeLast() }
      surroundings.parent = list.ancestors.last?.id ?? surroundings.parent
    }
    let item = try sink.take(record, in: surroundings, isTableRow: false, at: place(step.value))
    if let depth, let item { step.list?.ancestors.append((depth, item.id)) }
    guard item != nil || record.couldBeItem else { return }
    for (column, value) in record.containers.reversed()
    where column.field == .replies || column.field == .kids {
      let below = item.map(Surroundings.init(below:)) ?? Surroundings(name: "comments")
      if value.kind == .object || value.elements?.contains(where: \.isContainer) == true {
        steps.append(Step(value: value, surroundings: below))
      }
    }
  }

  /// Whether an object is meant as one record, good or bad, rather than as a wrapper or as notes about the file.
  private func isRecord(_ record: Record, isExpected: Bool) -> Bool {
    let contents = record.count(of: Self.contentFields)
    let hasId = record.count(of: Self.idFields) > 0 || (record.has(.story) && contents > 0)
    let holdsObjects = record.containers.contains { _, value in
      value.kind == .object || value.elements?.contains(where: \.isContainer) == true
    }
    if record.bookmarkColumn != nil, record.has(.url) { return true }
    if holdsObjects {
      if hasId, contents > 0, isExpected || record.couldBeItem { return true }
      return record.isShownToBeItem && contents >= 3
    }
    if hasId, isExpected { return contents > 0 || record.strangers.isEmpty }
    if record.isShownToBeItem, hasId, contents > 0 { return true }
    let hasWords = record.has(.title) || record.has(.text)
    return hasWords && contents >= (hasId || isExpected ? 2 : 3)
  }

  private mutating func unwrap(_ wrapper: Record, in outer: Surroundings) {
    let story = storyId(in: wrapper)
    for (column, value) in wrapper.containers.reversed() {
      if value.isEmpty, Self.listNames.contains(column.plainName) { hasFoundEmptyList = true }
      var surroundings = Surroundings(name: column.name)
      if surroundings.type == nil || surroundings.type == outer.type { surroundings = outer }
      if surroundings.type == "comment", let story {
        (surroundings.parent, surroundings.story) = (story, story)
      }
      steps.append(Step(value: value, surroundings: surroundings))
    }
  }

  /// The story that a wrapper such as `{"post": …, "comments": […]}` is about.
  private func storyId(in wrapper: Record) -> Int? {
    guard wrapper.has(.replies) else { return nil }
    let posts = wrapper.containers.filter { $0.value.kind == .object }.compactMap { _, value -> Item? in
      let record = Record(value, columns: &sink.columns)
      return record.couldBeItem
        ? ItemReading(record, in: Surroundings(), dateOrder: sink.options.dateOrder).item : nil
    }.filter(\.isPost)
    return posts.count == 1 ? posts[0].id : (wrapper.first(.story) ?? wrapper.first(.siteId))?.id
  }
}

extension Record {
  /// The item, where a column holds all of it as JSON.
  var embeddedJSON: JSONValue? {
    guard let cell = first(.json) else { return nil }
    let value = cell.string.flatMap { try? JSONValue(parsing: $0) } ?? cell.json
    return value?["id"] != nil || value?["objectID"] != nil ? value : nil
  }
}
