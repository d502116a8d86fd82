import Basics

package enum Files {
  package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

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

  package static func folder(of path: String) -> String {
    guard let slash = path.lastIndex(of: "/") else { return "." }
    return slash == path.startIndex ? "/" : String(path[..<slash])
  }

  package static func freeSpace(beside path: String) -> Int? {
    var volume = statvfs()
    return statvfs(folder(of: path), &volume) == 0 ? Int(volume.f_bavail) * Int(volume.f_frsize) : nil
  }

  package static func createFolder(_ path: String) throws {
    guard !isFolder(path) else { return }
    if folder(of: path) != path { try createFolder(folder(of: path)) }
    guard mkdir(path, 0o777) == 0 || isFolder(path) else {
      throw Failure.system("cannot create folder \(path)")
    }
  }

  /// The start of a file, or all of it if it is no longer than `limit`.
  package static func read(_ path: String, limit: Int) throws -> [UInt8] {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw Failure.system("cannot read \(path)") }
    defer { close(descriptor) }
    var result: [UInt8] = []
    var block = [UInt8](repeating: 0, count: min(limit, 1 << 16))
    while result.count < limit {
      let count = readDescriptor(descriptor, &block, min(block.count, limit - result.count))
      guard count >= 0 else { throw Failure.system("cannot read \(path)") }
      if count == 0 { break }
      result += block[..<count]
    }
    return result
  }

  /// Replaces a file with what `fill` writes. A device or a pipe, which cannot be replaced, is written to.
  package static func write(_ path: String, fill: (Output) throws -> Void) throws {
    func write(to target: String) throws {
      let descriptor = open(target, O_WRONLY | O_CLOEXEC)
      guard descriptor >= 0 else { throw Failure.system("cannot write \(path)") }
      defer { close(descriptor) }
      let output = Output(descriptor: descriptor, name: path)
      try fill(output)
      try output.flush()
    }
    if exists(path), !isRegularFile(path) { return try write(to: path) }
    let staged = try StagedFile(replacing: path)
    try write(to: staged.path)
    try staged.putInPlace()
  }

  private static func kind(of path: String) -> mode_t? { status(of: path).map { $0.st_mode & S_IFMT } }

  static func status(of path: String) -> stat? {
    var status = stat()
    return stat(path, &status) == 0 ? status : nil
  }
}

private func readDescriptor(_ descriptor: Int32, _ buffer: UnsafeMutableRawPointer, _ count: Int) -> Int {
  read(descriptor, buffer, count)
}
