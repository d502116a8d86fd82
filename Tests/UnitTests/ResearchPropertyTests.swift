import Foundation
import HackerNews
import SearchText
import Services
import Settings
import Support
import Testing

/// Holds `trend` and `top` against a plain count, whose periods come from Foundation's calendar.
struct ResearchPropertyTests {
  /// 2024-12-20: the next weeks have a new month, a new year, and a week that belongs to both.
  let start = 1_734_652_800
  let queries: [(text: String, test: @Sendable (Item) -> Bool)] = [
    ("walrus", { $0.has("walrus") }), ("walrus OR seal", { $0.has("walrus") || $0.has("seal") }),
    ("seal -otter", { $0.has("seal") && !$0.has("otter") }), ("by:ann", { $0.by == "ann" }),
    ("", { _ in true }),
  ]

  /// Most times follow the ids; some run back by an hour, and some are weeks off.
  func item(_ id: Int, _ random: inout Seeded) -> Item {
    let drift = random.chance(2) ? random.number((-30 * day)...(30 * day)) : random.number(-hour...0)
    let time = start + id * 50 * 60 + drift
    let words = (1...2).map { _ in random.pick(["walrus", "seal", "otter", "tide"]) }.joined(separator: " ")
    let page = "https://\(random.pick(["a", "b", "c"])).example/\(random.number(1...3))"
    var item = Item.story(id, words, score: random.number(1...300), time: time).with { $0.url = page }
    if id % 3 != 1 {
      item = .comment(id, on: 1, words + " <a href=\"\(page)\">this</a>", time: time)
    }
    item.by = random.pick(["ann", "bob", "cy"])
    item.dead = id > 1 && random.chance(5)
    return item
  }

  /// A part of it is stored twice, with other words, authors and times.
  func site(seed: Int) throws -> (archive: TestArchive, live: [Item]) {
    var random = Seeded(seed)
    let first = (1...1000).map { item($0, &random) }
    let edits = (2...1000).filter { _ in random.chance(10) }.map { item($0, &random) }
    let archive = try TestArchive(first.shuffled(using: &random))
    try archive.store(edits)
    #expect(try archive.location.verify() == [])
    return (archive, try (1...1000).compactMap(archive.reader.item).filter { !$0.dead })
  }

  @Test(arguments: ["UTC", "America/Los_Angeles", "Asia/Kathmandu"].enumerated().map { ($0, $1) })
  func aTrendAgreesWithAPlainCount(seed: Int, zone: String) throws {
    let (archive, live) = try site(seed: seed)
    let environment = ["HOME": archive.scratch.folder, "HNARCHIVE_NOW": String(start + 99 * day)]
    let flags = [Setting.db: archive.location.path, .tz: zone]
    let services = Services(settings: try Settings(flags: flags, environment: environment))
    for length in PeriodLength.allCases {
      let periods = try periodNames(of: live, length: length, zone: zone)
      for scope in [SearchScope.stories, .comments, .all] {
        var request = TrendRequest()
        (request.queries, request.length, request.scope) = (queries.map(\.text), length, scope)
        let trend = try services.trend(request)
        func counts(_ test: (Item) -> Bool) -> [Int] {
          let names = zip(live, periods).filter { item, _ in item.isIn(scope) && test(item) }.map(\.1)
          let byName = Dictionary(grouping: names) { $0 }
          #expect(Set(names).isSubset(of: trend.periods.map(\.name)))
          return trend.periods.map { byName[$0.name]?.count ?? 0 }
        }
        #expect(trend.periods.map(\.total) == counts { _ in true }, "\(scope) by \(length)")
        #expect(trend.series.map(\.counts) == queries.map { counts($0.test) }, "\(scope) by \(length)")
      }
    }
  }

  @Test(arguments: 1...2) func aTopListAgreesWithAPlainCount(seed: Int) throws {
    let (archive, live) = try site(seed: seed)
    let siteOfComments = try archive.reader.item(1)?.site
    func name(_ subject: TopRequest.Subject, of item: Item) -> String {
      switch subject {
      case .authors: item.by ?? ""
      case .sites: (item.isPost ? item.site : siteOfComments) ?? ""
      case .links: item.isPost ? item.url ?? "" : String((item.text ?? "").split(separator: "\"")[1])
      }
    }
    for subject in TopRequest.Subject.allCases {
      for scope in [SearchScope.stories, .comments] {
        let query = queries[(seed + subject.rawValue.count) % queries.count]
        let matches = live.filter { $0.isIn(scope) && query.test($0) }
        let expected = Dictionary(grouping: matches) { name(subject, of: $0) }.mapValues { items in
          [items.count, items.filter(\.isPost).map(\.points).reduce(0, +)]
        }
        var request = TopRequest()
        (request.subject, request.matches.text, request.matches.scope) = (subject, query.text, scope)
        let rows = try archive.services.top(request).page.rows
        #expect(Dictionary(uniqueKeysWithValues: rows.map { ($0.name, [$0.count, $0.points]) }) == expected)
        #expect(rows.map(\.count) == rows.map(\.count).sorted(by: >))
      }
    }
  }

  func periodNames(of items: [Item], length: PeriodLength, zone: String) throws -> [String] {
    let formatter = DateFormatter()
    formatter.calendar = Foundation.Calendar(identifier: .iso8601)
    let timeZone = try #require(TimeZone(identifier: zone))
    formatter.timeZone = timeZone
    formatter.dateFormat = [.year: "yyyy", .month: "yyyy-MM", .week: "YYYY-'W'ww"][length] ?? "yyyy-MM-dd"
    return items.map { formatter.string(from: Date(timeIntervalSince1970: Double($0.time ?? 0))) }
  }
}

extension Item {
  fileprivate func has(_ word: String) -> Bool { (isPost ? title : text)?.contains(word) == true }

  fileprivate func isIn(_ scope: SearchScope) -> Bool {
    scope == .all || isPost == (scope == .stories)
  }
}
