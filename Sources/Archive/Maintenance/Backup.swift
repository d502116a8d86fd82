import Basics
import Platform
import SQLite

extension ArchiveLocation {
  /// Copies both files, each as of one moment, while they are in use. An earlier backup at the destination
  /// is replaced only by a whole new one, and no other file ever is.
  package func backUp(to destination: ArchiveLocation) throws {
    try requireArchive()
    guard !owns(destination.path), !owns(destination.statePath) else {
      throw Failure.usage("\(destination.path) is part of the archive itself; back up to another file")
    }
    let copies = [(FileFormat.state, statePath, destination.statePath), (.archive, path, destination.path)]
    for (format, source, target) in copies {
      try format.checkHeader(at: source)
      try format.checkHeader(at: target)
      guard Files.size(of: target + "-wal") ?? 0 == 0 else {
        throw Failure("\(target) is in use, or was not closed cleanly; back up to another file")
      }
    }
    for (format, source, target) in copies where Files.size(of: source) ?? 0 > 0 {
      try Files.replace(target) { temporary in
        try format.openForReading(source).connection.copy(to: Connection(path: temporary, mode: .create))
      }
    }
  }
}
