import Archive
import HackerNews
import SearchText
import UserData

extension ArchiveReader {
  /// By name.
  package func watches() throws -> [Watch] { try connection.watches() }
}

extension Searcher {
  /// The matches that a watch has not reported, newest first, muted ones too.
  ///
  /// Every match is looked at, as any item can come to match: late, by an edit, or by its story's points.
  package func unreportedMatches(of watch: Watch, request: ParsedSearch) throws -> [Int] {
    var ids: [Int] = []
    let added = watch.added
    let firstCandidate = try reader.connection.integer(
      "SELECT min(first_id) FROM tally WHERE day >= ? AND items > 0", Day(utc: added).number)
    let lookup = ReportLookup(watch, in: reader.connection) { [reader] id in
      try id >= firstCandidate ?? .max && reader.item(id)?.time ?? 0 > added
    }
    try forEachMatch(of: request, passingOver: lookup.contains) { ids.append($0) }
    return ids.sorted(by: >)
  }
}
