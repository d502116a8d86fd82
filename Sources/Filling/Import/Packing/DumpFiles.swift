import Basics
import Platform

/// A file that is no dump of items in any known format.
package struct UnknownFormat: Error, CustomStringConvertible {
  package let description: String
}

/// Finds the files behind a path: the file itself, or all those in a folder or in a packed file.
struct DumpFiles {
  enum Mishap {
    case failure(any Error)
    /// A file among others that is no dump, and does not claim to be one, such as a README.
    case passedOver(name: String)
  }

  /// A packed file can hold itself.
  private static let nestingLimit = 4
  private static let dumpEndings: Set = ["json", "jsonl", "ndjson", "csv", "tsv", "parquet", "db", "sqlite"]
  private static let spreadsheetParts = ["[Content_Types].xml", "mimetype", "_rels/", "xl/", "docProps/"]

  /// For the archive's own files, which may lie in the folder.
  let isOffLimits: (String) -> Bool
  let read: (RawFile) throws -> Void
  /// The other files are still read, unless this throws.
  let report: (Mishap) throws -> Void
  private var fileCount = 0

  init(
    isOffLimits: @escaping (String) -> Bool, read: @escaping (RawFile) throws -> Void,
    report: @escaping (Mishap) throws -> Void
  ) {
    self.isOffLimits = isOffLimits
    self.read = read
    self.report = report
  }

  mutating func walk(_ path: String) throws {
    fileCount = 0
    var visited: Set<String> = []
    if path != "-", Files.isFolder(path) {
      try walk(folder: path, visited: &visited)
    } else {
      try visit(amongOthersAs: nil, nesting: 0) { try RawFile(path: path) }
    }
    if fileCount == 0 { try report(.failure(Failure("\(RawFile.name(of: path)) has no dump in it"))) }
  }

  /// In the order of the names, which is usually that of time.
  private mutating func walk(folder: String, visited: inout Set<String>) throws {
    guard visited.insert(Files.resolved(folder)).inserted else { return }
    guard access(folder, R_OK | X_OK) == 0 else { return try fail(Failure.system("cannot read \(folder)")) }
    for name in Files.names(in: folder).sorted() where !Self.isHidden(name) {
      let path = (folder.removingSuffix("/") ?? folder) + "/" + name
      if Files.isFolder(path) {
        try walk(folder: path, visited: &visited)
      } else if Files.isRegularFile(path), Files.size(of: path) != 0, !isOffLimits(path) {
        try visit(amongOthersAs: name, nesting: 0) { try RawFile(path: path) }
      }
    }
  }

  private mutating func visit(amongOthersAs name: String?, nesting: Int, open: () throws -> RawFile) throws {
    var fullName = name ?? ""
    do {
      let file = try open()
      fullName = file.name
      guard file.kind != .packed else { return try unpack(file, amongOthersAs: name, nesting: nesting) }
      try read(file)
      fileCount += 1
    } catch is UnknownFormat where name.map(Self.claimsToBeDump) == false {
      try report(.passedOver(name: fullName))
    } catch {
      try fail(error)
    }
  }

  private mutating func unpack(_ packed: RawFile, amongOthersAs name: String?, nesting: Int) throws {
    guard nesting < Self.nestingLimit else {
      throw Failure("\(packed.name) is packed more than \(Self.nestingLimit) times over")
    }
    let unpacker = try Unpacker(packed)
    while let entry = try unpacker.nextEntry() {
      if let path = entry.path {
        if Self.spreadsheetParts.contains(where: path.hasPrefix) {
          throw UnknownFormat(description: "\(packed.name) is a spreadsheet or a document; save it as CSV")
        }
        if path.split(separator: "/").contains(where: Self.isHidden) { continue }
      }
      try visit(amongOthersAs: entry.path.map(Files.name) ?? name, nesting: nesting + 1) { entry.file }
    }
  }

  private mutating func fail(_ error: any Error) throws {
    fileCount += 1
    try report(.failure(error))
  }

  private static func isHidden(_ name: some StringProtocol) -> Bool {
    name == "__MACOSX" || (name.hasPrefix(".") && name != "." && name != "..")
  }

  /// The public dump lists its own files in `stats.csv` and `stats_today.csv`.
  private static func claimsToBeDump(_ name: String) -> Bool {
    let endings = name.lowercased().split(separator: ".").dropFirst().map(String.init)
    return !dumpEndings.isDisjoint(with: endings) && !name.hasPrefix("stats")
  }
}
