import Archive
import Basics
import HackerNews
import Upstream

/// Asks Algolia about the ids that keep answering `null`, which Firebase also says of items that exist.
/// An id is recorded as absent only here, when both services have denied it.
struct SecondOpinions {
  private static let batchSize = 200

  let session: SyncSession
  private var owed: OwedItems { session.writer.owed }

  func run() throws {
    try session.finishFetching()
    var batch = try awaiting(below: .max)
    guard !batch.isEmpty, let index = try session.findAlgoliaIndex() else { return }
    var done = 0
    var open = 0
    session.beginPhase("Asking Algolia", unit: "ids") { (done, nil) }
    // A stalled index has not had the chance to see the ids above its newest.
    batch = try awaiting(below: index.newestId + 1)
    while let lowest = batch.last?.id, session.algoliaOutage == nil {
      open = batch.count
      for debt in batch {
        session.client.send(session.algolia.item(debt.id)) { result in
          open -= 1
          done += 1
          take(result, about: debt)
        }
      }
      try session.wait { open == 0 }
      batch = try awaiting(below: lowest)
    }
  }

  private func awaiting(below id: Int) throws -> [Debt] {
    try owed.awaitingAlgolia(fromNulls: Schedule.nullsBeforeAlgolia, below: id, limit: Self.batchSize)
  }

  private func take(_ result: Result<Item?, RequestFailure>, about debt: Debt) {
    let crawler = session.crawler
    switch result {
    case .failure(let failure) where failure.isServiceDown: session.algoliaOutage = failure.description
    case .success(let item?) where debt.wants(item):
      crawler.add(hits: [item], for: .askedFor)
    case .success(_?): crawler.atNextCommit { try owed.settle(debt.id) }
    case .success(nil) where Schedule.isDenied(afterNulls: debt.nulls):
      crawler.atNextCommit { try owed.recordAbsent(debt.id) }
    case .success(nil), .failure: crawler.atNextCommit { try owed.noteAlgoliaAsked(about: debt) }
    }
  }
}
