import Basics
import Import

/// What it takes to store some of the dump's months.
struct DumpForecast {
  /// At 100 Mbit/s.
  private static let bytesDownloadedPerSecond = 12_500_000
  /// A month's lines, beside its file.
  private static let unpackedBytesPerItem = 600

  /// Newest first.
  private let months: [DumpMonth]

  init(_ months: [DumpMonth]) { self.months = months }

  var itemCount: Int { months.reduce(0) { $0 + $1.itemCount } }
  private var downloadSize: Int { months.reduce(0) { $0 + $1.size } }

  /// With what is on the disk only for a while: the files, two months' lines, and the log of about as much.
  private var neededRoom: Int {
    let largestFiles = months.map(\.size).sorted().suffix(MonthFeed.monthsOnDisk).reduce(0, +)
    let lines = (months.map(\.itemCount).max() ?? 0) * Self.unpackedBytesPerItem
    // Real months have taken up to a third more than the estimate.
    return itemCount * Forecast.bytesPerItem * 4 / 3 + largestFiles + 3 * lines
  }

  func requireRoom(freeSpace: Int?) throws {
    guard let freeSpace, freeSpace < neededRoom else { return }
    let fitting = months.indices.last { DumpForecast(Array(months[...$0])).neededRoom <= freeSpace }
    let advice = fitting.map {
      ", or take what fits with 'hnarchive sync --since \(months[$0].days.lowerBound)'"
    }
    throw Failure(
      "\(months.count.counting("month")) would need about \(neededRoom.asSize) beside the archive, and only "
        + "\(freeSpace.asSize) is free; make room\(advice ?? "")")
  }

  func sentences(address: String) -> [String] {
    let seconds = max(
      itemCount / Forecast.itemsLoadedPerSecond, downloadSize / Self.bytesDownloadedPerSecond, 2)
    let cost = """
      Taking \(months.count.counting("month")) from the public dump: \(itemCount.counting("item")), \
      \(downloadSize.asSize) to download, about \((itemCount * Forecast.bytesPerItem).asSize) in the archive and \
      \(seconds.asDuration).
      """
    return [cost, Forecast.reassurance, "The dump is \(PublishedDump.credit), at \(address)"]
  }
}
