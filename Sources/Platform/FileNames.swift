import Basics

/// Links, and changes to a folder's entries.
extension Files {
  /// As many links as the kernel follows.
  private static let linkLimit = 40

  package static func name(of path: String) -> String {
    path.split(separator: "/").last.map(String.init) ?? ""
  }

  /// Empty if the folder cannot be read.
  package static func names(in folder: String) -> [String] {
    guard let stream = opendir(folder) else { return [] }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      names.append(withUnsafeBytes(of: &entry.pointee.d_name) { String(bytes: $0.prefix { $0 != 0 }) })
    }
    return names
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
    fsync(descriptor)
    close(descriptor)
  }

  /// A file that is not there is no error.
  package static func remove(_ path: String) throws {
    guard unlink(path) == 0 || errno == ENOENT else { throw Failure.system("cannot remove \(path)") }
  }

  private static func target(ofLink path: String) -> String? {
    var bytes = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let count = readlink(path, &bytes, bytes.count)
    guard count > 0 else { return nil }
    let target = String(bytes: bytes[..<count])
    return target.hasPrefix("/") ? target : "\(resolved(folder(of: path)))/\(target)"
  }
}
