import Archive
import Basics
import HackerNews
import Support
import Testing

struct LedgerTests {
  /// Hours from the start of `mayDay`, for the ids from 11 on. nil is an item without a time.
  @Test(
    arguments: [
      ([-2, -1, 12, 25, 26], true), ([-2, -1, nil, 25, nil, 26], true), ([-2, -1, 25, 26], true),
      // One witness is not enough, on either side.
      ([-1, 12, 13, 25, 26], false), ([-2, -1, 12, 13, 25], false),
      // Nor is a stray, which spoils no proof either.
      ([-2, -1, 12, 13, 600_000], false), ([-9000, 11, 12, 25, 26], false),
      ([600_000, -2, -1, 12, 25, 26, -9000], true),
      // Witnesses within minutes of midnight may have items of the day beyond them.
      ([-0.05, -0.01, 12, 25, 26], false), ([-2, -1, 12, 24.01, 24.05], false),
    ] as [([Double?], Bool)])
  func aDayNeedsTwoWitnessesOnEachSide(hours: [Double?], isComplete: Bool) throws {
    let items = hours.enumerated().map { position, hours in
      Item.story(11 + position).with { $0.time = hours.map { mayDay + Int($0 * 3600) } }
    }
    let may1 = Day(utc: mayDay)
    #expect(try TestArchive(items).reader.coverage(of: may1...may1).map(\.isComplete) == [isComplete])
    let gapped = items.filter { $0.id != 13 }
    #expect(try TestArchive(gapped).reader.coverage(of: may1...may1).map(\.isComplete) == [false])
  }

  @Test func aCorrectedTimeTakesItsProofAway() throws {
    let times = [-2, -1, 12, 25, 26].map { mayDay + $0 * hour }
    let archive = try TestArchive()
    try archive.store(zip(11..., times).map { .story($0, time: $1) }, from: .dump)
    try archive.store([.story(14, time: mayDay + 23 * hour)])
    let may1 = Day(utc: mayDay)
    #expect(try archive.reader.coverage(of: may1...may1).map(\.isComplete) == [false])
  }

  @Test(arguments: 1...3) func runsHoldWhatASetWould(seed: Int) throws {
    var random = Seeded(seed)
    let archive = try TestArchive()
    let runs = archive.writer.owed.wanted
    var expected: Set<Int> = []
    for _ in 1...200 {
      let first = random.number(1...90)
      let ids = first...(first + random.number(0...9))
      if random.chance(55) {
        try runs.add(ids)
        expected.formUnion(ids)
      } else {
        try runs.remove(ids)
        expected.subtract(ids)
      }
      #expect(try runs.runs(overlapping: 1...100) == expected.sorted().runs)
      #expect(try runs.gaps(in: 20...60) == (20...60).filter { !expected.contains($0) }.runs)
    }
  }
}
