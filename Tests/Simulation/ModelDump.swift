import Basics
import HackerNews
import Import
import Platform
import Support
import Sync

/// The public dump of the model site, as it was made at some moment, with whatever is wrong with it.
struct ModelDump: DumpSource, CustomStringConvertible {
  enum Flaw: CaseIterable {
    case frozen, cut, damaged, foreign
  }

  private struct File {
    let month: DumpMonth
    let items: [Item]
    let flaw: Flaw?
  }

  let address = "the model"
  private let isGone: Bool
  private var files: [File] = []

  init(of site: ModelSite, at time: Int, using random: inout Seeded) {
    isGone = random.chance(5)
    let madeAt = time - random.pick([0, 0, day, 4 * day, 10 * day])
    let holePercent = random.pick([0, 0, 3, 30])
    for number in (10...12).reversed() {
      let flaw = random.chance(45) ? random.pick(Flaw.allCases) : nil
      let ids = site.entries.filter { $0.item.utcDay?.parts.month == number }.map(\.item.id)
      let dumped = ids.compactMap { site.dumped($0, at: madeAt, isFrozen: flaw == .frozen) }
      let items = dumped.filter { _ in !random.chance(holePercent) }.map { item in
        flaw == .foreign ? ModelSite.foreignStory(item.id, scrapedAt: time) : item
      }
      let month = DumpMonth(year: 2006, month: number, itemCount: items.count, size: 1000, madeAt: madeAt)
      if let month, !items.isEmpty { files.append(File(month: month, items: items, flaw: flaw)) }
    }
  }

  var description: String {
    isGone
      ? "gone"
      : files.map { "\($0.month.name) \($0.flaw.map { "\($0)" } ?? "sound")" }.joined(separator: ", ")
  }

  func months(isCancelled: () -> Bool) throws -> [DumpMonth] {
    if isGone { throw Failure("the dump is gone") }
    return files.map(\.month)
  }

  func download(_ month: DumpMonth, isCancelled: () -> Bool) throws {
    if file(of: month)?.flaw == .cut { throw Failure("the download was cut") }
  }

  func lines(of month: DumpMonth) throws -> ItemLines {
    guard let file = file(of: month), file.flaw != .damaged else { throw Failure("the file is damaged") }
    let lines = try ScratchFile()
    let output = Output(descriptor: lines.descriptor, name: "the month")
    try output.write(file.items.jsonLines.utf8)
    try output.flush()
    return ItemLines(lines)
  }

  func hasBegun(_ month: DumpMonth) -> Bool { false }
  func discard(_ month: DumpMonth) {}
  func discardAll(except months: [DumpMonth]) {}

  private func file(of month: DumpMonth) -> File? { files.first { $0.month == month } }
}
