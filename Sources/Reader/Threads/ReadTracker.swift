import HackerNews

/// Follows which rows of an open thread have been read. A row is read once its start and its end have both
/// been on screen.
struct ReadTracker {
  /// The rows that were unread when the thread was opened.
  let unreadAtStart: Set<Int>
  /// Whether the thread had been read before, so that unread means new.
  let isRevisit: Bool
  private(set) var unread: Set<Int>
  private var seenStarts: Set<Int> = []
  private var seenEnds: Set<Int> = []
  /// Rows that the user marked unread, which being on screen must not undo.
  private var kept: Set<Int> = []

  init(_ rows: [Discussion.Row]) {
    unread = Set(rows.indices.filter { !rows[$0].entry.isRead && !rows[$0].isPlaceholder })
    unreadAtStart = unread
    isRevisit = rows.contains { $0.entry.isRead && $0.entry.item.isComment }
  }

  func isNew(_ row: Int) -> Bool { kept.contains(row) || (isRevisit && unreadAtStart.contains(row)) }

  /// Returns true if this makes the row read.
  mutating func note(_ row: Int, showsStart: Bool, showsEnd: Bool) -> Bool {
    if showsStart { seenStarts.insert(row) }
    if showsEnd { seenEnds.insert(row) }
    return seenStarts.contains(row) && seenEnds.contains(row) && !kept.contains(row)
      && unread.remove(row) != nil
  }

  mutating func set(_ row: Int, isRead: Bool) {
    if isRead {
      unread.remove(row)
      kept.remove(row)
    } else {
      unread.insert(row)
      kept.insert(row)
    }
  }
}
