import Basics
import HackerNews
import Services
import TerminalText
import Wording

/// Where a list's rows come from, a stretch at a time.
protocol ListSource: AnyObject {
  /// How many items the mutes have kept out of the rows given so far.
  var mutedCount: Int { get }
  /// The rows after those given so far; none at the end.
  func later() throws -> [ListRow]
  /// The rows before them, for a list that started in the middle.
  func earlier() throws -> [ListRow]
}

extension ListSource {
  func earlier() throws -> [ListRow] { [] }
}

/// The pages of one answer.
class PagedSource<Row: Sendable>: ListSource {
  private(set) var mutedCount = 0
  /// The first page that has not been given yet.
  fileprivate private(set) var upcoming: Page<Row>?
  fileprivate let listRows: (Row) -> [ListRow]

  init(_ page: Page<Row>, listRows: @escaping (Row) -> [ListRow]) {
    upcoming = page
    self.listRows = listRows
  }

  func later() throws -> [ListRow] {
    while let page = upcoming {
      upcoming = try page.next?()
      didLoad(page)
      if case let rows = page.rows.flatMap(listRows), !rows.isEmpty { return rows }
    }
    return []
  }

  func earlier() throws -> [ListRow] { [] }

  fileprivate func didLoad(_ page: Page<Row>) { mutedCount += page.mutedCount }
}

final class CatchupSource: PagedSource<CatchupSection> {
  private var loaded = CatchupReceipt()

  init(_ page: Page<CatchupSection>) { super.init(page, listRows: ListRow.rows) }

  /// What the list has shown, and what it would go on to show.
  func receipt() throws -> CatchupReceipt {
    var receipt = loaded
    try upcoming?.forEachPage { page in
      for section in page.rows { receipt.add(section) }
    }
    return receipt
  }

  fileprivate override func didLoad(_ page: Page<CatchupSection>) {
    super.didLoad(page)
    for section in page.rows { loaded.add(section) }
  }
}

/// What is related to a story, as one stretch.
final class RelatedSource: ListSource {
  let mutedCount: Int
  private var rows: [ListRow]

  init(_ story: Item, services: Services) throws {
    var request = RelatedRequest()
    (request.id, request.limit) = (story.id, .max)
    let page = try services.related(request).page
    mutedCount = page.mutedCount
    rows = page.rows.isEmpty ? [.note(Notice.nothingRelated.text)] : ListRow.rows(of: page.rows)
  }

  func later() -> [ListRow] {
    defer { rows = [] }
    return rows
  }
}

/// Days, newest first, from any one of them.
final class DaySource: PagedSource<DayOfStories> {
  private let services: Services
  private let minPoints: Int
  /// The day above which nothing has been given yet; nil if the list started at the top.
  private var newest: Day?

  init(from day: Day?, minPoints: Int, services: Services) throws {
    self.services = services
    self.minPoints = minPoints
    newest = day
    super.init(try services.days(DayRequest(.endless(from: day), minPoints: minPoints))) { listed in
      let notices = try? services.notices(about: listed.day...listed.day, minPoints: minPoints)
      let heading = ListRow.day(listed.day, doubt: notices?.compactMap(\.briefDoubt).first)
      return [heading] + ListRow.rows(of: listed).dropFirst()
    }
  }

  override func earlier() throws -> [ListRow] {
    guard let day = newest else { return [] }
    let page = try services.day(after: day, minPoints: minPoints)
    didLoad(page)
    newest = page.rows.first?.day
    return page.rows.flatMap(listRows)
  }
}

/// A member's profile, then what they posted, newest first.
final class MemberSource: ListSource {
  private let services: Services
  private var request = MemberRequest()
  private var isAtStart = true

  init(_ name: String, services: Services) {
    self.services = services
    request.name = name
    request.limit = 200
  }

  var mutedCount: Int { request.shown.mutedCount }

  func later() throws -> [ListRow] {
    let (profile, items) = try services.member(request)
    let page = try items.page.whole()
    var rows = page.rows.map { ListRow.hit(ListedItem($0)) }
    if isAtStart {
      let advice = "For the profile and all items, run: \(Remedy.syncMember(request.name).command)"
      rows.insert(profile.map(ListRow.profile) ?? .note(advice), at: 0)
    }
    isAtStart = false
    request.shown.add(ids: page.rows.map(\.entry.item.id), mutedCount: page.mutedCount)
    return rows
  }
}

extension ListRow {
  static func rows(of listed: DayOfStories) -> [ListRow] {
    [.day(listed.day)] + listed.stories.map { .hit(ListedItem(entry: $0)) }
  }

  static func rows(of ranking: RankedList) -> [ListRow] {
    ranking.stories.map { .hit(ListedItem(entry: $0.entry, rank: $0.rank)) }
  }

  static func rows(of saved: SavedEntry) -> [ListRow] {
    var listed = ListedItem(entry: saved.entry, story: saved.story, bookmark: saved.bookmark)
    if !saved.isArchived { listed.entry.item.title = "Item \(saved.bookmark.id), which the next sync gets" }
    return [.hit(listed)]
  }

  static func rows(of related: [RelatedItem]) -> [ListRow] {
    RelatedItem.Relation.allCases.flatMap { relation -> [ListRow] in
      let hits = related.filter { $0.relation == relation }.map { ListRow.hit(ListedItem($0.hit)) }
      return hits.isEmpty ? [] : [.heading(relation.heading)] + hits
    }
  }

  static func rows(of section: CatchupSection) -> [ListRow] {
    let items: [ListedItem]
    switch section {
    case .stories(let listed): return rows(of: listed)
    case .grownThreads(let threads):
      items = threads.map {
        ListedItem(entry: $0.saved.entry, story: $0.saved.story, newComments: $0.newComments.count)
      }
    case .replies(let hits): items = hits.map(ListedItem.init)
    case .watch(let news): items = news.hits.map(ListedItem.init)
    }
    return items.isEmpty ? [] : [.heading(section.heading)] + items.map(ListRow.hit)
  }
}
