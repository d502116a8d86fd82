import Basics
import Foundation
import HackerNews
import JSON
import Support
import Sync
import Upstream

/// Both APIs over a model site, in the weather of the moment.
final class ModelServices {
  /// Small, so that a few days take several pages.
  private static let pageSize = 25

  let site: ModelSite
  /// The site's true time.
  var time: Int
  var weather = Weather() { didSet { requestCounts = [:] } }
  private var random: Seeded
  private var requestCounts: [String: Int] = [:]
  private var nullCounts: [Int: Int] = [:]

  init(site: ModelSite, time: Int, seed: Int) {
    self.site = site
    self.time = time
    random = Seeded(seed)
  }

  var localTime: Int { time + weather.clockError }

  /// The site time that whoever answers has come to.
  var servedTime: Int { weather.mirror?.asOf ?? time }

  private func served(_ id: Int, at time: Int) -> Item? {
    guard let mirror = weather.mirror else { return site.item(id, at: time) }
    return mirror.item(id, of: site)
  }

  /// Takes a path with its query, and the seconds since the step began.
  func reply(to target: String, after seconds: Double) -> Reply {
    let service = target.hasPrefix("/v0/") ? "Firebase" : "Algolia"
    requestCounts[service, default: 0] += 1
    if weather.outage?.contains(seconds) == true || (service == "Algolia" && weather.isAlgoliaDown) {
      return Reply(status: 503, body: [])
    }
    if let throttle = weather.throttle, throttle.service == service,
      requestCounts[service] ?? 0 > throttle.requests
    {
      return Reply(status: 429, body: [], retryAfter: throttle.retryAfter)
    }
    if random.chance(weather.errorPercent) { return Reply(status: 500, body: []) }
    guard let path = target.removingPrefix("/v0/")?.dropLast(".json".count) else { return algolia(target) }
    if weather.mirror != nil, path.removingPrefix("item/")?.wholeNumber ?? 0 > site.highestId(at: servedTime)
    {
      return Reply(status: 404, body: (["archived": false] as JSONObject).jsonBytes)
    }
    return Reply(status: 200, body: firebase(String(path))?.jsonBytes ?? Array("null".utf8))
  }

  private func firebase(_ path: String) -> (any JSONWritable)? {
    if let id = path.removingPrefix("item/")?.wholeNumber {
      return withholds(id) ? nil : served(id, at: time)?.firebaseJSON
    }
    let highestId = site.highestId(at: servedTime)
    if path == "maxitem" { return max(1, highestId + weather.maxItemError) }
    let posted = site.entries.prefix(highestId).reversed().filter { !$0.isGhost }
    if let name = path.removingPrefix("user/") {
      return ["id": name, "submitted": posted.filter { $0.item.by == name }.map(\.item.id)] as JSONObject
    }
    let stories = posted.filter { $0.item.isPost && $0.item.isLive && time - $0.posted < 6 * day }
    switch path {
    case "newstories": return stories.prefix(5).map(\.item.id)
    case "topstories": return stories.filter { $0.item.score ?? 0 >= 100 }.prefix(6).map(\.item.id)
    default: return nil
    }
  }

  /// An item that both services deny to the end is lost to anyone, so Firebase relents before that.
  private func withholds(_ id: Int) -> Bool {
    guard weather.nullIds?.contains(id) == true || random.chance(weather.nullPercent),
      let entry = site.entries[safe: id - 1], entry.posted <= time
    else { return false }
    nullCounts[id, default: 0] += 1
    return entry.isIndexed || !Schedule.isDenied(afterNulls: nullCounts[id] ?? 0)
  }

  private func algolia(_ target: String) -> Reply {
    let indexTime = weather.mirror?.asOf ?? min(time, weather.algoliaStall ?? time)
    if let id = target.removingPrefix("/api/v1/items/")?.wholeNumber {
      guard site.entries[safe: id - 1]?.isIndexable == true, let item = served(id, at: indexTime), item.isLive
      else {
        return Reply(status: 404, body: [])
      }
      return Reply(status: 200, body: hit(item).jsonBytes)
    }
    let query = target.removingPercentEncoding ?? target
    func number(after name: String) -> Int? {
      query.cut(at: name)?.after.prefix(while: \.isNumber).wholeNumber
    }
    let minPoints = number(after: "points>=")
    if minPoints != nil, weather.refusesPointsFilters { return Reply(status: 400, body: []) }
    let times = (number(after: "created_at_i>=") ?? 0)..<(number(after: "created_at_i<") ?? .max)
    let wantsStories = query.contains("tags=(")
    let ids = site.entries.prefix(site.highestId(at: indexTime)).compactMap { entry in
      let isCandidate = entry.isIndexable && times.contains(entry.item.time ?? -1)
      return isCandidate || weather.mirror?.isForeign(entry.item.id) == true ? entry.item.id : nil
    }
    let matches = ids.compactMap { served($0, at: indexTime) }.filter { item in
      item.isLive && times.contains(item.time ?? -1) && (item.isPost || !wantsStories)
        && item.points >= minPoints ?? 0
    }
    let key: KeyPath<Item, Int?> = query.contains("/search?") ? \.score : \.time
    let size = min(Self.pageSize, number(after: "hitsPerPage=") ?? 20)
    let page = matches.sorted { ($0[keyPath: key] ?? 0, $0.id) > ($1[keyPath: key] ?? 0, $1.id) }.prefix(size)
    // An archive cannot say which stories have enough points on days whose points are frozen.
    let isFrozen = weather.mirror?.filling == .frozenDump && (minPoints != nil || key == \.score)
    let lackingDays = isFrozen ? [(Day.launch...Day(utc: time)).spelled] : nil
    let json: JSONObject = ["hitsPerPage": size, "hits": page.map(hit), "lackingDays": lackingDays]
    return Reply(status: 200, body: json.jsonBytes)
  }

  private func hit(_ item: Item) -> JSONObject {
    [
      "objectID": String(item.id), "_tags": [item.type ?? ""], "author": item.by, "created_at_i": item.time,
      "title": item.title, "url": item.url, "comment_text": item.text, "points": item.score,
      "parent_id": item.parent,
      "story_id": site.root(of: item.id), "provenance": item.provenance?.json,
    ]
  }
}

/// Carries requests to the model on a clock that moves only while the client waits.
final class ModelTransport: Transport {
  static let origin = "http://127.0.0.1:1"

  private let services: ModelServices
  private var transfers: [(transfer: Transfer, end: Double)] = []
  private(set) var now = 0.0

  init(_ services: ModelServices) { self.services = services }

  func start(_ transfer: Transfer) -> RequestFailure? {
    // Replies overtake each other.
    transfers.append((transfer, now + 0.02 * Double(1 + transfer.token.magnitude * 7 % 4)))
    return nil
  }

  func poll(seconds: Double) -> [(token: Int, result: Result<Reply, RequestFailure>)] {
    now = min(now + seconds, transfers.map(\.end).min() ?? .infinity)
    let ended = transfers.filter { $0.end <= now }.map(\.transfer)
    transfers.removeAll { $0.end <= now }
    return ended.map {
      ($0.token, .success(services.reply(to: $0.url.removingPrefix(Self.origin) ?? "", after: now)))
    }
  }
}
