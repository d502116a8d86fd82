import Basics
import Platform

package struct MissingArchive: Error, CustomStringConvertible {
  package let path: String

  package init(path: String) { self.path = path }

  package var description: String { "no archive at \(path) yet; run 'hnarchive sync' to make one" }
}

/// Where an archive's files are.
package struct ArchiveLocation: Sendable {
  /// Work that only one process at a time may do. The raw values name lock files.
  package enum SoleWork: String {
    case longSync = "sync"
    case readingWebsite = "website"
    case embedding
    /// Storing the dump's months, and waiting for that to give way, which several may do.
    case loading
    case waitingForLoad = "waiting"
  }

  private static let stateEnding = ".state"

  package let path: String
  /// The state file that is nearest to the archive itself. If `path` is a link, one beside the link will do.
  package let statePath: String
  /// Every place that a state file may be in: beside `path`, and beside each link on the way to the archive.
  package let statePlaces: [String]
  private let realPath: String

  package init(path: String) {
    let chain = Files.linkChain(from: path)
    self.path = path
    realPath = chain.last ?? path
    statePlaces = chain.map { $0 + Self.stateEnding }
    statePath = statePlaces.last(where: Files.exists) ?? realPath + Self.stateEnding
  }

  package var hasArchive: Bool { FileFormat.hasContent(path) }
  package var hasState: Bool { FileFormat.hasContent(statePath) }

  /// Bytes on disk, with the write-ahead log.
  package var size: Int { (Files.size(of: path) ?? 0) + SideFiles(of: path).logSize }

  package var freeSpace: Int? { Files.freeSpace(beside: realPath) }

  /// The free space that `prune` may need to start. Freeing pages writes about one in a thousand of them.
  package var spareRoom: Int { max(1 << 20, (Files.size(of: path) ?? 0) / 400) }

  /// Whether `other` is one of the archive's own files.
  package func owns(_ other: String) -> Bool {
    ([path] + statePlaces).contains { file in
      let sideFiles = SideFiles.suffixes.map { SideFiles(of: file).database + $0 }
      return ([file] + sideFiles).contains { Files.areSame($0, other) }
    }
  }

  /// The right to write to the archive, alone or beside others; nil while another process is in the way.
  package func lock(_ mode: FileLock.Mode = .exclusive) throws -> FileLock? {
    try Files.createFolder(Files.folder(of: path))
    return try FileLock(path: realPath + ".lock", mode: mode)
  }

  /// The right to do such work, among those who share the archive; nil while another process has it.
  package func takeTurn(at work: SoleWork, mode: FileLock.Mode = .exclusive) throws -> FileLock? {
    try FileLock(path: lockPath(of: work), mode: mode)
  }

  package func isTaken(_ work: SoleWork) throws -> Bool {
    // Those who only look must not pass for one who holds it.
    let mode: FileLock.Mode = work == .waitingForLoad ? .exclusive : .shared
    return try Files.exists(lockPath(of: work)) && takeTurn(at: work, mode: mode) == nil
  }

  private func lockPath(of work: SoleWork) -> String { "\(realPath).\(work.rawValue).lock" }

  /// Where the dump's files are until they have been stored.
  package var dumpFolder: String { realPath + ".dump" }

  /// Refuses files that are not ours to use.
  package func checkHeaders() throws {
    try Self.requireFolder(behind: path)
    try requireStateFolder()
    try FileFormat.archive.checkHeader(at: path)
    try FileFormat.state.checkHeader(at: statePath)
  }

  /// Whether the files that are there seem to have been ours, even if one of them is beyond recognition now.
  package var hasBeenOurs: Bool {
    let files = [(FileFormat.archive, path), (.state, statePath)]
    return Files.exists(realPath + ".lock")
      || files.contains { format, path in
        FileFormat.hasContent(path) && (try? format.checkHeader(at: path)) != nil
      }
  }

  /// Someone who reads another user's archive does so without that user's marks and mutes.
  package var hasOwnState: Bool { hasState && !Files.isAnotherUsersSecret(statePath) }

  /// A state file that is another user's, or on a disk that is not mounted, must not pass for an empty one.
  package func requireStateFolder() throws {
    guard !Files.isAnotherUsersSecret(statePath) else {
      throw Failure("\(statePath) belongs to another user, and is private")
    }
    guard !Files.exists(statePath) else { return }
    for link in [path] + statePlaces { try Self.requireFolder(behind: link) }
  }

  private static func requireFolder(behind link: String) throws {
    guard let target = Files.linkChain(from: link).dropFirst().last, !Files.isFolder(Files.folder(of: target))
    else { return }
    throw Failure("\(link) is a link to \(target), whose folder is not there; is its disk mounted?")
  }

  package func requireArchive() throws {
    try Self.requireFolder(behind: path)
    guard hasArchive else { throw MissingArchive(path: path) }
  }

  /// Moves a state file out of use, and returns where to. The name is one that `--db` can read it by.
  package static func setAside(state statePath: String, as label: String) throws -> ArchiveLocation {
    let files = SideFiles(of: statePath)
    let hasEnding = files.database.hasSuffix(stateEnding)
    let stem = files.database.dropLast(hasEnding ? stateEnding.count : 0) + "." + label
    var name = String(stem)
    var number = 1
    while Files.exists(name + stateEnding) {
      number += 1
      name = "\(stem)-\(number)"
    }
    // Opening and closing a sound file empties its log, so that one rename then moves all of its data.
    _ = try? FileFormat.state.openAsItIs(statePath)
    try files.moveWithDatabase(to: name + stateEnding)
    Files.makePrivate(name + stateEnding)
    return ArchiveLocation(path: name)
  }
}
