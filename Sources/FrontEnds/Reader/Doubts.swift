import Services

extension Notice {
  /// What the archive may lack, in the few words that a heading has room for.
  var briefDoubt: String? {
    switch self {
    case .missingStories(_, _, let points?): "archived from \(points) points"
    case .missingStories, .thinCoverage, .fewComments, .searchedThreadIsPartial: "partly archived"
    case .unsettledPoints: "points not settled"
    case .lastSyncIsOld: "not synced lately"
    default: nil
    }
  }
}
