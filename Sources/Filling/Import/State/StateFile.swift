import Basics
import JSON
import Platform
import UserData

/// The user's state as text: JSON Lines between a header with the version and a line that counts them.
package enum StateFile {
  static let marker = "hnarchive_state"
  private static let version = 3

  /// `forEachChange` visits what is to be written.
  package static func write(to output: Output, forEachChange: ((StateChange) throws -> Void) throws -> Void)
    throws
  {
    var count = 0
    try output.line(([marker: version] as JSONObject).jsonBytes)
    try forEachChange { change in
      try output.line(change.record.jsonBytes)
      count += 1
    }
    try output.line((["end": count] as JSONObject).jsonBytes)
  }

  /// Reads the whole file, or refuses it: a part of a state could undo a removal.
  package static func read(_ source: ByteSource) throws -> [StateChange] {
    var changes: [StateChange] = []
    var fileVersion: Int?
    var hasEnded = false
    let terminator = source.peek(1000).lineTerminator
    while let line = try source.nextLine(terminator: terminator) {
      guard case .text(let bytes) = line else {
        throw Failure("\(source.name), line \(source.lineNumber): larger than 64 MB")
      }
      guard !bytes.allSatisfy(\.isSpace) else { continue }
      let json = try? JSONValue(parsing: bytes)
      guard let recordVersion = fileVersion else {
        guard let found = json?[marker]?.integer else { break }
        guard found <= version else {
          throw Failure(
            "\(source.name) is from a newer hnarchive (version \(found); this one reads up to \(version))")
        }
        fileVersion = found
        continue
      }
      if !hasEnded, let count = json?["end"]?.integer {
        guard count == changes.count else {
          throw Failure(
            "\(source.name) should have \(count.counting("record")) but has \(changes.count); nothing was imported"
          )
        }
        hasEnded = true
      } else if !hasEnded,
        let change = json.flatMap({ StateChange(record: $0, version: recordVersion, after: changes.last) })
      {
        changes.append(change)
      } else {
        throw Failure("\(source.name), line \(source.lineNumber): not a valid record; nothing was imported")
      }
    }
    guard fileVersion != nil else {
      throw Failure(
        "\(source.name) is not from 'hnarchive state export'; 'hnarchive bookmarks import' reads other files")
    }
    guard hasEnded else { throw Failure("\(source.name) is cut short; nothing was imported") }
    return changes
  }
}
