import HackerNews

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
    try withState { try $0.place(in: story) }
  }

  /// Notes what has been on screen: it is read. That is no step for `undo`.
  package func noteReading(_ ids: [Int]) throws(ServiceError) {
    try withState { state in try state.transactionWithoutFlush { try state.mark(ids, read: true) } }
  }

  /// Notes what has been on screen: it is read, and is the place to come back to.
  package func noteReading(_ ids: [Int], upTo place: ThreadPlace, in story: Int) throws(ServiceError) {
    try withState { state in
      try state.transactionWithoutFlush {
        try state.mark(ids, read: true)
        try state.save(place, in: story)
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
