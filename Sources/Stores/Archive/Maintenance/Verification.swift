import Basics
import HackerNews
import SQLite
import Storage

/// Something wrong with an archive.
package struct Problem: Equatable, Sendable {
  package let description: String
  /// Whether it is in what is derived from the items, and so can be rebuilt.
  package let isRepairable: Bool
  var isInIndex = false
}

extension ArchiveLocation {
  /// Checks both files, and everything derived from the items against the items.
  package func verify(onProgress: @escaping WorkProgress.Listener = { _ in }) throws -> [Problem] {
    onProgress(WorkProgress("Checking the files' pages"))
    let files = [(FileFormat.archive, path), (.state, statePath)].filter { FileFormat.hasContent($1) }
    let damage: [Problem] = try files.compactMap { format, path in
      try format.damage(at: path).map {
        Problem(description: "\(path) is damaged: \($0)", isRepairable: false)
      }
    }
    guard damage.isEmpty else { return damage }
    return try ArchiveReader(self).derivedProblems(onProgress: onProgress)
  }
}

extension ArchiveReader {
  fileprivate func derivedProblems(onProgress: @escaping WorkProgress.Listener) throws -> [Problem] {
    try connection.snapshot {
      let inIndex = try IndexCheck(connection: connection, onProgress: onProgress).problems()
      let inTopics = try TopicIndex(in: connection)?.problems(onProgress: onProgress) ?? []
      onProgress(WorkProgress("Checking the counts, threads and coverage"))
      let others =
        try inTopics + tallyProblems() + rootProblems() + coverageProblems()
        + (MeaningIndex(in: connection)?.problems() ?? [])
      return inIndex.map { Problem(description: $0, isRepairable: true, isInIndex: true) }
        + others.map { Problem(description: $0, isRepairable: true) }
    }
  }

  private func tallyProblems() throws -> [String] {
    let wrong =
      try connection.integer(
        """
        WITH actual AS (\(Self.actualTally))
        SELECT (SELECT count(*) FROM actual LEFT JOIN tally USING (day)
            WHERE (tally.items, tally.stories, tally.comments) IS NOT (actual.items, actual.stories, actual.comments)
              OR tally.first_id > actual.first_id OR tally.last_id < actual.last_id)
          + (SELECT count(*) FROM tally WHERE items != 0 AND day NOT IN (SELECT day FROM actual))
        """) ?? 0
    return wrong == 0 ? [] : ["the counts of \(wrong.counting("day")) do not match the items"]
  }

  private func rootProblems() throws -> [String] {
    let wrong = try connection.integer("SELECT count(*) FROM (\(Self.misfiledReplies))") ?? 0
    return wrong == 0 ? [] : ["\(wrong.counting("comment")) under the wrong story"]
  }

  private func coverageProblems() throws -> [String] {
    guard try connection.ledger.isTrueToRows() else {
      return ["the record of which ids are stored does not match the items"]
    }
    let count = try connection.forgottenIds().reduce(0) { $0 + $1.count }
    return count == 0 ? [] : ["\(count.counting("id")) that sync has passed, neither stored nor pending"]
  }

  fileprivate static let actualTally = """
    SELECT coalesce(day, -1) AS day, count(*) AS items, total(type IN ('story', 'job', 'poll')) AS stories,
      total(type = 'comment') AS comments, min(id) AS first_id, max(id) AS last_id
    FROM item GROUP BY 1
    """

  /// Each comment whose story differs from its parent's, with the parent's.
  fileprivate static let misfiledReplies = """
    SELECT reply.id AS id,
      iif(parent.parent IS NULL AND parent.poll IS NULL AND parent.type IS NOT 'comment', parent.id, parent.story) AS root
    FROM item AS reply JOIN item AS parent ON parent.id = reply.parent
    WHERE reply.type = 'comment' AND root IS NOT NULL AND reply.story IS NOT root
    """
}

extension ArchiveWriter {
  /// Rebuilds what is derived from the items, and owes the ids that have gone missing. A sound index is kept.
  package func repair(_ problems: [Problem]) throws {
    onProgress(WorkProgress("Repairing the counts, threads and coverage"))
    try transaction {
      // Each round mends one more level. Comments that are each other's parents never settle, hence the limit.
      for _ in 1...10000 {
        try connection.run(
          "UPDATE item SET story = root FROM (\(ArchiveReader.misfiledReplies)) AS wrong WHERE item.id = wrong.id"
        )
        if connection.changes == 0 { break }
      }
      try connection.execute(script: "DELETE FROM tally; INSERT INTO tally \(ArchiveReader.actualTally)")
      try connection.ledger.rebuild()
      for run in try connection.forgottenIds() { try owed.wanted.add(run) }
      try MeaningIndex(in: connection)?.repair()
      // The facts and the topics go by which story each comment is under.
      try TopicIndex(creatingIn: connection)
      try problems.contains(where: \.isInIndex) ? dropIndex() : dropFacts()
    }
    try completeIndexes()
  }
}

extension Connection {
  /// Ids that plain syncs have passed, and that are neither accounted for, pruned, wanted nor owed.
  fileprivate func forgottenIds() throws -> [ClosedRange<Int>] {
    guard let first = try value(of: .firstFollowedId), let last = try value(of: .cursor), first <= last else {
      return []
    }
    var gaps = [first...last]
    for table in [IdRuns.Table.accounted, .pruned, .wanted] {
      gaps = try gaps.flatMap(IdRuns(table, in: self).gaps)
    }
    return try gaps.joined().filter { try integer("SELECT 1 FROM owed WHERE id = ?", $0) == nil }.runs
  }
}
