import Basics
import Platform
import SQLite

/// A file that this release must not use.
package struct UnusableFile: Error, CustomStringConvertible {
  package enum Reason: Sendable {
    /// It does not start as an SQLite file does. It may have been ours, and be damaged.
    case unrecognised
    /// It is a folder, or a database of another kind.
    case foreign
    case newer
  }

  package let reason: Reason
  package let description: String

  package static func newerIndex(in path: String) -> UnusableFile {
    UnusableFile(
      reason: .newer,
      description: "the search index of \(path) is from a newer hnarchive; it was left untouched")
  }
}

/// The start of an SQLite file, which tells whose it is before SQLite can change it or leave files beside it.
private struct FileHeader {
  private let bytes: [UInt8]

  init(path: String) throws {
    bytes = try Connection(path: path, mode: .readOnly, parameters: "immutable=1").firstBytes(105)
  }

  var isSQLite: Bool { bytes.starts(with: "SQLite format 3\0".utf8) }
  var userVersion: Int { number(at: 60..<64) }
  var applicationId: Int { number(at: 68..<72) }

  /// Whether the schema's first page is a leaf with no rows.
  var hasNoTables: Bool { bytes[100] == 13 && number(at: 103..<105) == 0 }

  private func number(at offsets: Range<Int>) -> Int { bytes[offsets].reduce(0) { $0 << 8 | Int($1) } }
}

extension FileFormat {
  /// Whether there is a file with something in it. A first run that was killed, or has only just begun,
  /// leaves a database without tables, which counts as none.
  package static func hasContent(_ path: String) -> Bool {
    guard let size = Files.size(of: path), size > 0 else { return false }
    // Such a database has one page.
    guard size <= archive.pageSize, let header = try? FileHeader(path: path) else { return true }
    let isBlank = header.isSQLite && header.applicationId == 0 && header.hasNoTables
    return !isBlank || SideFiles(of: path).logSize > 0
  }

  /// Refuses a file that is not ours to use.
  package func checkHeader(at path: String) throws {
    guard !Files.isFolder(path) else {
      throw UnusableFile(reason: .foreign, description: "\(path) is a folder, not an hnarchive \(name)")
    }
    guard Self.hasContent(path) else { return }
    let header = try FileHeader(path: path)
    guard header.isSQLite else {
      throw UnusableFile(
        reason: .unrecognised,
        description: "\(path) is not an hnarchive \(name), or is damaged; it was left untouched")
    }
    try check(applicationId: header.applicationId, version: header.userVersion, path: path)
  }

  func check(applicationId: Int, version: Int, path: String) throws {
    guard applicationId == self.applicationId else {
      let otherKind = [Self.archive, Self.state].first { $0.applicationId == applicationId }
      let owner = otherKind.map { "is hnarchive's \($0.name)" } ?? "is another program's SQLite database"
      throw UnusableFile(
        reason: .foreign, description: "\(path) \(owner), not an hnarchive \(name); it was left untouched")
    }
    guard version <= currentVersion else {
      throw UnusableFile(
        reason: .newer,
        description: "\(path) is from a newer hnarchive (format \(version); this one reads up to "
          + "\(currentVersion)); it was left untouched")
    }
  }
}
