import HackerNews
import Services

/// Follows which rows of an open thread have been read. A row is read once its start and its end have both
/// been on screen.
struct ReadTracker {
  /// The rows that were new when the thread was opened.
  private let new: Set<Int>
  /// The rows that were unread then, if any other had been read.
  private let passedOver: Set<Int>
  private(set) var unread: Set<Int>
  private var seenStarts: Set<Int> = []
  private var seenEnds: Set<Int> = []
  /// Rows that the user marked unread, which being on screen must not undo.
  private var kept: Set<Int> = []

  init(_ discussion: Discussion, newIds: Set<Int>) {
    let rows = discussion.rows
    unread = Set(rows.indices.filter { !rows[$0].entry.isRead && !rows[$0].isPlaceholder })
    new = unread.filter { newIds.contains(rows[$0].entry.item.id) }
    passedOver = discussion.isBegun ? unread : []
  }

  func isNew(_ row: Int) -> Bool { new.contains(row) }

  func isShownAsUnread(_ row: Int) -> Bool { kept.contains(row) || passedOver.contains(row) }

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
