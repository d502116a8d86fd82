import Basics
import Embedding
import HackerNews
import Platform
import SQLite
import Schema

package struct MeaningStatus: Equatable, Sendable {
  package let model: String
  package let minPoints: Int
  package let embedded: Int
  package let waiting: Int
}

/// What has to be embedded next. The archive is not held while that is done.
package enum MeaningWork: Sendable {
  /// Some titles from all over the archive, for the mean of their vectors.
  case centre([Item])
  /// Most points first.
  case stories([Item], centre: Vector)
}

extension ArchiveReader {
  /// The centre of so many titles is good enough for ever. That of fewer is found again as the archive grows.
  private static let centreSampleSize = 1000

  /// Nil while search by meaning is off.
  package func meaningStatus() throws -> MeaningStatus? {
    try connection.snapshot {
      guard let index = try MeaningIndex(in: connection) else { return nil }
      return MeaningStatus(
        model: index.model, minPoints: index.minPoints,
        embedded: try connection.integer("SELECT count(*) FROM meaning_place") ?? 0,
        waiting: try connection.integer("SELECT count(*) FROM meaning_waiting") ?? 0)
    }
  }

  /// How many stories with so many points have no vector.
  package func countToEmbed(minPoints: Int) throws -> Int {
    let isNew =
      try MeaningIndex(in: connection)?.isOfOurModel == true
      ? "id NOT IN (SELECT id FROM meaning_place)" : "1"
    return try connection.integer(
      "SELECT count(*) FROM item WHERE \(MeaningIndex.wantedCondition) AND \(isNew)", minPoints) ?? 0
  }

  package func meaningWork(limit: Int) throws -> MeaningWork? {
    try connection.snapshot {
      guard let index = try MeaningIndex(in: connection) else { return nil }
      try index.requireOurModel()
      let waiting = try connection.items(
        where: """
          id IN (SELECT id FROM meaning_waiting JOIN item USING (id) WHERE points = coalesce(score, 0)
            ORDER BY points DESC, meaning_waiting.id DESC LIMIT ?) ORDER BY score DESC
          """, limit)
      guard !waiting.isEmpty else { return nil }
      let isOutgrown = try index.basis < Self.centreSampleSize && connection.storyCount >= 2 * index.basis
      guard let centre = index.centre, !isOutgrown else { return .centre(try evenSample()) }
      return .stories(waiting, centre: centre)
    }
  }

  private func evenSample() throws -> [Item] {
    let step = max(1, try connection.storyCount / Self.centreSampleSize)
    return try connection.items(
      where: """
        id IN (SELECT id FROM (SELECT id, row_number() OVER () AS place FROM item WHERE \(Self.isLivePost))
          WHERE (place - 1) % ? = 0)
        """, step)
  }
}

extension ArchiveWriter {
  private static let meaningTables = ["meaning", "meaning_block", "meaning_place", "meaning_waiting"]

  /// Vectors that are there stay, if they are of our model.
  package func enableMeaning(minPoints: Int) throws {
    try transaction {
      if try MeaningIndex(in: connection)?.isOfOurModel != true {
        try dropMeaningTables()
        try connection.execute(script: Scripts.meaning)
        try connection.run("INSERT INTO meaning VALUES (?, 0, NULL, 0, NULL, 0)", Model.name)
      }
      try connection.run("UPDATE meaning SET min_points = ?", minPoints)
      try MeaningIndex(in: connection)?.fillWaiting()
    }
  }

  package func disableMeaning() throws {
    try transaction(dropMeaningTables)
    try Files.remove(SignsCopy.path(beside: connection))
    try releaseFreePages()
  }

  /// Signs that were taken around another centre are of no use any more.
  package func setMeaningCentre(_ centre: Vector) throws {
    try transaction {
      guard let index = try MeaningIndex(in: connection) else { return }
      try centre.numbers.map(\.bitPattern.littleEndian).withUnsafeBytes {
        try connection.run("UPDATE meaning SET centre = ?, basis = ?", $0, max(1, try connection.storyCount))
      }
      if try connection.integer("SELECT 1 FROM meaning_block") != nil { try index.rebuild { _ in false } }
    }
  }

  /// Passes over a story that has been retitled or removed since it was read. Returns how many were stored.
  package func store(_ vectors: [Vector], of stories: [Item], around centre: Vector) throws -> Int {
    try transaction {
      guard let index = try MeaningIndex(in: connection), index.centre?.numbers == centre.numbers else {
        return 0
      }
      let cells = try zip(stories, vectors).compactMap { embedded, vector -> MeaningCell? in
        guard let story = try stored(embedded.id)?.item, story.title == embedded.title,
          try index.stopWaiting(for: story), try index.cell(of: story.id) == nil
        else { return nil }
        return MeaningCell(signs: vector.centred(on: centre).signs, of: story)
      }
      try index.append(cells)
      return cells.count
    }
  }

  private func dropMeaningTables() throws {
    for table in Self.meaningTables { try connection.execute(script: "DROP TABLE IF EXISTS \(table)") }
  }
}

extension MeaningIndex {
  package func requireOurModel() throws(Failure) {
    guard isOfOurModel else {
      throw Failure("the archive's vectors are those of \(model); 'hnarchive meaning enable' replaces them")
    }
  }
}

extension Connection {
  fileprivate var storyCount: Int {
    get throws { try integer("SELECT sum(stories) FROM tally") ?? 0 }
  }
}
