import SearchText
import UserData

extension ArchiveReader {
  /// The active ones, by name.
  package func watches() throws -> [Watch] {
    try connection.watches(in: "state").filter(\.isActive).map(\.watch)
  }
}

extension Searcher {
  /// The matches that a watch has not reported, newest first, muted ones too.
  ///
  /// Every match is looked at, as any item can come to match: late, by an edit, or by its story's points.
  package func unreportedMatches(of watch: Watch, request: SearchRequest) throws -> [Int] {
    var ids: [Int] = []
    try forEachMatch(of: request, passingOver: ReportLookup(watch, in: reader.connection).contains) {
      ids.append($0)
    }
    return ids.sorted(by: >)
  }
}
