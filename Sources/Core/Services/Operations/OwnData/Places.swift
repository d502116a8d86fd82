import HackerNews
import UserData

/// A choice that a front end keeps between runs. The raw values are stored.
package struct RememberedChoice: Sendable {
  package static let list = RememberedChoice(rawValue: "view")
  package static let threshold = RememberedChoice(rawValue: "threshold")

  fileprivate let rawValue: String

  /// How far one of the website's lists has been read.
  static func place(inList path: String) -> RememberedChoice { RememberedChoice(rawValue: "place " + path) }
}

/// Where the user left off. These writes do not wait for the disk, so that scrolling never does.
extension Services {
  package func place(in story: Int) throws(ServiceError) -> ThreadPlace? {
    try withoutMutes.read { try $0.connection.place(in: story) }
  }

  /// The unread comments that have arrived since the last visit. A first visit has none.
  package func newComments(in discussion: Discussion) throws(ServiceError) -> Set<Int> {
    guard let top = discussion.rows.first?.entry.item.id,
      let visit = try withoutMutes.read({ try $0.connection.visit(to: top) })
    else { return [] }
    let lastKnown = visit.lastKnownId(at: settings.nowMilliseconds)
    return Set(discussion.unreadComments.filter { $0 > lastKnown })
  }

  /// Notes what has been on screen: it is read. That is no step for `undo`.
  package func noteReading(_ ids: [Int], stamp: ChangeStamp? = nil) throws(ServiceError) {
    try withState { state in
      try state.transactionWithoutFlush {
        try stamp.map { try state.mark(ids, read: true, stamp: $0) } ?? state.mark(ids, read: true)
      }
    }
  }

  /// Notes that a thread was open with comments up to `newestId`, and the place to come back to.
  package func noteVisit(
    to story: Int, newestId: Int, place: ThreadPlace? = nil, opened: [Int]? = nil, reading ids: [Int] = [],
    stamp: ChangeStamp? = nil
  ) throws(ServiceError) {
    try withState { state in
      try state.transactionWithoutFlush {
        try state.mark(ids, read: true)
        try state.noteVisit(to: story, newestId: newestId, place: place, opened: opened, at: stamp?.time)
      }
    }
  }

  package func recall(_ choice: RememberedChoice) throws(ServiceError) -> String? {
    try withState { try $0.recall(choice.rawValue) }
  }

  package func remember(_ value: String, as choice: RememberedChoice) throws(ServiceError) {
    try withState { state in
      try state.transactionWithoutFlush { try state.remember(value, as: choice.rawValue) }
    }
  }

  /// Newest first.
  package func searchHistory() throws(ServiceError) -> [String] { try withState { try $0.searchHistory() } }

  package func addToSearchHistory(_ query: String) throws(ServiceError) {
    try withState { try $0.addToSearchHistory(query) }
  }
}
