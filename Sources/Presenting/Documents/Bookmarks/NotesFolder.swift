import Basics
import Import
import Platform

/// A folder of bookmarks' notes, among which the user may edit and keep files of their own.
package struct NotesFolder {
  package enum Outcome {
    case written, unchanged
    /// The file there is not one that we wrote, or has been edited since.
    case leftAlone
  }

  /// A YAML comment, so that it travels with the file and no reader of the front matter sees it.
  private static let opening = Array("---\n# hnarchive ".utf8)

  private let path: String

  package init(creating path: String) throws {
    self.path = path
    try Files.createFolder(path)
  }

  package func write(_ note: BookmarkNote) throws -> Outcome {
    let file = path + "/" + note.fileName
    let plain = Array(note.text.utf8)
    let sealed = Self.sealed(body: plain.dropFirst("---\n".count))
    if Files.exists(file) {
      guard Files.isRegularFile(file), let old = try? ByteSource(path: file).readAll() else {
        return .leftAlone
      }
      guard old == plain || Self.isSealed(old) else { return .leftAlone }
      // An unchanged file keeps its date, so that a folder that is synced or versioned stays quiet.
      guard old != sealed else { return .unchanged }
    }
    try Files.write(file, isPrivate: true) { try $0.write(sealed) }
    return .written
  }

  private static func sealed(body: ArraySlice<UInt8>) -> [UInt8] {
    opening + String(Array(body).stableHash, radix: 36).utf8 + "\n".utf8 + body
  }

  private static func isSealed(_ bytes: [UInt8]) -> Bool {
    let body = bytes.dropFirst(opening.count).drop { $0 != "\n" }.dropFirst()
    return bytes == sealed(body: body)
  }
}
