import Basics
import Platform
import Storage

extension UserState {
  /// Makes every name of an archive lead to one state file.
  ///
  /// A state file may stand beside a symbolic link to the archive. If it is the only one, it stays, and gets
  /// a link from beside the archive. Otherwise it is merged into that one, set aside, and replaced by a link.
  /// Returns the files that were set aside.
  package static func uniteFiles(of location: ArchiveLocation) throws -> [ArchiveLocation] {
    guard location.statePlaces.count > 1, Files.exists(location.statePath) else { return [] }
    if let besideArchive = location.statePlaces.last, !Files.exists(besideArchive) {
      // The archive's folder may be read-only or unmounted, and the link alone still finds the file.
      try? Files.link(besideArchive, to: location.statePath)
    }
    var setAside: [ArchiveLocation] = []
    for place in location.statePlaces
    where FileFormat.hasContent(place) && !Files.areSame(place, location.statePath) {
      _ = try UserState(location, clock: epochMilliseconds).merge(UserState(readingFile: place).forEachChange)
      // A program that has it open would go on writing to it. It is merged again the next time.
      guard !Files.isLockedElsewhere(place) else { continue }
      setAside.append(try ArchiveLocation.setAside(state: place, as: "merged"))
      try Files.remove(place)
      try Files.link(place, to: location.statePath)
    }
    return setAside
  }
}
