import Basics
import HackerNews
import Import
import Platform
import Upstream

extension Assumptions {
  private static let largestTestedMonth = 20_000_000
  private static let comparedItems = 2

  func testDump() {
    let name = "The dump"
    let months = test(name, "stats.csv lists its months") {
      let url = try given(settings.dumpURL) + "/stats.csv"
      let bytes = try download(url, sizeLimit: PublishedDump.listSizeLimit).bytes()
      return try DumpMonth.list(in: bytes, named: "stats.csv")
    }
    let sample = test(name, "a month's file has the checksum and the columns that we expect") {
      try sampleOfSmallest(among: given(months))
    }
    test(name, "its items are those of the site") {
      _ = try given(newest)
      let pairs = try given(sample).compactMap { dumped in
        try firebase.item(dumped.id).sendOnce().map { (dumped, $0) }
      }
      let differing = try given(pairs.first).0.id
      try expect(pairs.contains { $0.agrees(with: $1) }, else: "item \(differing) is another at Firebase")
    }
  }

  private func sampleOfSmallest(among months: [DumpMonth]) throws -> [Item] {
    let month = try given(
      months.filter { $0.itemCount > 0 && $0.size <= Self.largestTestedMonth }.min { $0.size < $1.size })
    let duckDB = try given(try? DuckDB())
    let file = try ScratchFile(keepsName: true)
    defer { unlink(file.path + Download.partEnding) }
    let url = try given(settings.dumpURL) + month.pathInDump
    try download(url, sizeLimit: 2 * Self.largestTestedMonth).save(to: file.path, tries: 1) { false }
    let sample = try month.lines(inFileAt: file.path, with: duckDB).sample(count: Self.comparedItems)
    try expect(
      sample.contains(where: month.holds), else: "the file of \(month.name) has no items of that month")
    return sample
  }

  private func download(_ url: String, sizeLimit: Int) -> Download {
    Download(url: url, sizeLimit: sizeLimit, stallSeconds: settings.seconds(.timeout))
  }
}
