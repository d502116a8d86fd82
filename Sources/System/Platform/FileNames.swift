import Basics
import CPlatform

#if canImport(FoundationEssentials)
  internal import FoundationEssentials
#else
  internal import Foundation
#endif

/// Links, and changes to a folder's entries.
extension Files {
  /// As many links as the kernel follows.
  private static let linkLimit = 40

  package static func name(of path: String) -> String {
    path.split(separator: "/").last.map(String.init) ?? ""
  }

  /// Empty if the folder cannot be read.
  package static func names(in folder: String) -> [String] {
    (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
  }

  /// The path, then each path that a symbolic link leads to from there. The last one need not exist.
  package static func linkChain(from path: String) -> [String] {
    var chain = [path]
    while chain.count <= linkLimit, let target = chain.last.flatMap(target(ofLink:)) { chain.append(target) }
    return chain
  }

  package static func link(_ path: String, to target: String) throws {
    guard symlink(resolved(target), path) == 0 else { throw Failure.system("cannot write \(path)") }
  }

  /// Renames a file, and waits until the new name is on disk.
  package static func move(_ path: String, to target: String) throws {
    guard rename(path, target) == 0 else { throw Failure.system("cannot write \(target)") }
    let descriptor = open(folder(of: target), O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return }
    // Some file systems cannot sync a folder, and the rename has been made either way.
    hn_flush_to_disk(descriptor)
    close(descriptor)
  }

  /// A file that is not there is no error.
  package static func remove(_ path: String) throws {
    guard unlink(path) == 0 || errno == ENOENT else { throw Failure.system("cannot remove \(path)") }
  }

  private static func target(ofLink path: String) -> String? {
    // Most paths are no links, and Foundation's error for one would be a twentieth of a command's time.
    var status = stat()
    guard lstat(path, &status) == 0, status.st_mode & S_IFMT == S_IFLNK,
      let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path)
    else { return nil }
    return target.hasPrefix("/") ? target : "\(resolved(folder(of: path)))/\(target)"
  }
}
