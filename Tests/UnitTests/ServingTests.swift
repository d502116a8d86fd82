import HTTP
import HackerNews
import SearchText
import Services
import Support
import Testing

struct ServingTests {
  @Test(arguments: 1...3) func aSearchByDateIsInTheOrderOfTimesWhateverTheIds(seed: Int) throws {
    var random = Seeded(seed)
    let items: [Item] = (1...400).map { id in
      let drift = random.chance(10) ? random.number((-30 * day)...(30 * day)) : random.number(-hour...0)
      let time = mayDay + id * 600 + drift
      let word = random.pick(["walrus", "seal"])
      return id % 3 == 1 ? .story(id, word, time: time) : .comment(id, on: 1, word, time: time)
    }
    let archive = try TestArchive(items)
    let walruses = items.filter { $0.title ?? $0.text == "walrus" }
    let wanted = walruses.sorted { ($0.time ?? 0, $0.id) > ($1.time ?? 0, $1.id) }.map(\.id)
    var request = MirrorRequest()
    request.wordChoices = [try Query(plainWords: "walrus", lastIsPrefix: false).clauses]
    request.isByDate = true
    request.limit = 7
    for offset in stride(from: 0, to: wanted.count + 7, by: 7) {
      request.offset = offset
      let found = try archive.services.mirroredSearch(request)
      #expect(found.hits.map(\.item.id) == Array(wanted.dropFirst(offset).prefix(7)))
      #expect(found.count == wanted.count)
    }
  }

  @Test(
    arguments: [
      ("LocalHost:80", true), ("127.9.9.9", true), ("[::1]:0", true), ("app.localhost", true),
      ("0.0.0.0:1", false),
      ("[::]:1", false), ("127.0.0.1.example", false), ("localhost.example", false), ("a:99999", nil),
      ("::1", nil),
      ("a@localhost", nil), ("[localhost]", nil), ("", nil),
    ] as [(String, Bool?)])
  func onlyThisMachinesNamesAreLoopback(text: String, isLoopback: Bool?) {
    #expect(Authority(text)?.isLoopback == isLoopback)
  }
}
