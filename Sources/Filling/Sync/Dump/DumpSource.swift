import Basics
import Import
import Platform
import Settings
import Upstream

/// Where the dump's months come from. Several threads use it, each for another month.
package protocol DumpSource: Sendable {
  /// Where it is, for the user.
  var address: String { get }
  /// Newest first.
  func months(isCancelled: () -> Bool) throws -> [DumpMonth]
  /// Whether an earlier run has left its file, or a part of that.
  func hasBegun(_ month: DumpMonth) -> Bool
  func download(_ month: DumpMonth, isCancelled: () -> Bool) throws
  /// Of a month that has been downloaded.
  func lines(of month: DumpMonth) throws -> ItemLines
  func discard(_ month: DumpMonth)
  func discardAll(except months: [DumpMonth])
}

/// The dump `open-index/hacker-news`, or a copy of it. Its files pass through a folder beside the archive.
package struct PublishedDump: DumpSource {
  package static let credit = "open-index/hacker-news, under ODC-By 1.0"
  static let listSizeLimit = 4 << 20

  package let address: String
  private let folder: String
  private let stallSeconds: Double

  /// Nil if the settings name no dump.
  package init?(settings: Settings, folder: String) {
    guard let address = settings.dumpURL else { return nil }
    self.address = address
    self.folder = folder
    stallSeconds = settings.seconds(.timeout)
  }

  package func months(isCancelled: () -> Bool) throws -> [DumpMonth] {
    _ = try DuckDB()
    let url = address + "/stats.csv"
    let download = Download(url: url, sizeLimit: Self.listSizeLimit, stallSeconds: stallSeconds)
    return try DumpMonth.list(in: download.bytes(tries: 2, isCancelled: isCancelled), named: url)
  }

  package func hasBegun(_ month: DumpMonth) -> Bool { paths(of: month).contains(where: Files.exists) }

  package func download(_ month: DumpMonth, isCancelled: () -> Bool) throws {
    guard !Files.exists(path(of: month)) else { return }
    try Files.createFolder(folder)
    // The file may have grown since the list was read.
    let download = Download(
      url: address + month.pathInDump,
      sizeLimit: 2 * month.size + (16 << 20), stallSeconds: stallSeconds)
    try download.save(to: path(of: month), isCancelled: isCancelled)
  }

  package func lines(of month: DumpMonth) throws -> ItemLines {
    try month.lines(inFileAt: path(of: month), with: DuckDB())
  }

  package func discard(_ month: DumpMonth) {
    for path in paths(of: month) { unlink(path) }
  }

  package func discardAll(except months: [DumpMonth]) {
    let kept = Set(months.flatMap(paths).map(Files.name))
    for name in Files.names(in: folder) where name.cut(at: ".parquet") != nil && !kept.contains(name) {
      unlink("\(folder)/\(name)")
    }
    if months.isEmpty { rmdir(folder) }
  }

  /// The size tells a part of this file from a part of one that has been replaced since.
  private func path(of month: DumpMonth) -> String { "\(folder)/\(month.name).\(month.size).parquet" }

  private func paths(of month: DumpMonth) -> [String] {
    [path(of: month), path(of: month) + Download.partEnding]
  }
}

extension DumpMonth {
  var pathInDump: String { "/data/\(name.prefix(4))/\(name).parquet" }
}
