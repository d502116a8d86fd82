import Basics

#if canImport(FoundationEssentials)
  internal import FoundationEssentials
#else
  internal import Foundation
#endif

package enum Files {
  private static let smallFileLimit = 1_000_000

  package static func exists(_ path: String) -> Bool { FileManager.default.fileExists(atPath: path) }

  package static func size(of path: String) -> Int? { status(of: path).map { Int($0.st_size) } }

  package static func isFolder(_ path: String) -> Bool { kind(of: path) == S_IFDIR }

  package static func isRegularFile(_ path: String) -> Bool { kind(of: path) == S_IFREG }

  /// Whether two paths lead to one file, through links too.
  package static func areSame(_ first: String, _ second: String) -> Bool {
    guard let a = status(of: first), let b = status(of: second) else { return first == second }
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino
  }

  /// The path with its links followed, or unchanged if it leads nowhere.
  package static func resolved(_ path: String) -> String {
    guard let real = realpath(path, nil) else { return path }
    defer { free(real) }
    return String(cString: real)
  }

  /// The path as it can be named from any folder.
  package static func absolute(_ path: String) -> String {
    path.hasPrefix("/") ? path : FileManager.default.currentDirectoryPath + "/" + path
  }

  package static func folder(of path: String) -> String {
    guard let slash = path.lastIndex(of: "/") else { return "." }
    return slash == path.startIndex ? "/" : String(path[..<slash])
  }

  package static func freeSpace(beside path: String) -> Int? {
    var volume = statvfs()
    return statvfs(folder(of: path), &volume) == 0 ? Int(volume.f_bavail) * Int(volume.f_frsize) : nil
  }

  /// Folders that this makes are the user's alone, as bookmarks and read marks are private.
  package static func createFolder(_ path: String) throws {
    guard !isFolder(path) else { return }
    do {
      try FileManager.default.createDirectory(
        atPath: path, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
    } catch {
      throw Failure.system("cannot create folder \(path)", error: error)
    }
  }

  /// A small file, whole.
  package static func read(_ path: String) throws -> [UInt8] {
    guard (size(of: path) ?? 0) <= smallFileLimit else {
      throw Failure("cannot read \(path): it is larger than \(smallFileLimit.asSize)")
    }
    // Foundation refuses a device, and people link a file to /dev/null to turn it off.
    guard !areSame(path, "/dev/null") else { return [] }
    do {
      return Array(try Data(contentsOf: URL(filePath: path, directoryHint: .notDirectory)))
    } catch {
      throw Failure.system("cannot read \(path)", error: error)
    }
  }

  /// Replaces a file with what `fill` writes. A device or a pipe, which cannot be replaced, is written to.
  package static func write(_ path: String, isPrivate: Bool = false, fill: (Output) throws -> Void) throws {
    func write(to target: String) throws {
      let descriptor = open(target, O_WRONLY | O_CLOEXEC)
      guard descriptor >= 0 else { throw Failure.system("cannot write \(path)") }
      defer { close(descriptor) }
      let output = Output(descriptor: descriptor, name: path)
      try fill(output)
      try output.flush()
    }
    if exists(path), !isRegularFile(path) { return try write(to: path) }
    let staged = try StagedFile(replacing: path, isPrivate: isPrivate)
    try write(to: staged.path)
    try staged.putInPlace()
  }

  /// Replaces a file with one that only its owner can read.
  package static func writePrivately(_ path: String, lines: [String]) throws {
    try write(path, isPrivate: true) { for line in lines { try $0.line(line) } }
  }

  private static func kind(of path: String) -> mode_t? { status(of: path).map { $0.st_mode & S_IFMT } }

  static func status(of path: String) -> stat? {
    var status = stat()
    return stat(path, &status) == 0 ? status : nil
  }
}
