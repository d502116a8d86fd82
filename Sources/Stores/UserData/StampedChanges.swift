import HackerNews

/// Says where and when a change was made that may arrive late, or more than once.
package struct ChangeStamp: Sendable {
  /// Names the browser.
  package let device: String
  /// In milliseconds. No two changes of a device have the same.
  package let time: Int
  /// The last epoch second of which the device knew the bookmarks.
  package let seenUntil: Int

  package init(device: String, time: Int, seenUntil: Int?) {
    self.device = device
    self.time = time
    self.seenUntil = seenUntil ?? time / 1000
  }

  fileprivate func token(for kind: BookmarkPart.Kind) -> String { "\(device) \(time) \(kind.rawValue)" }

  fileprivate func hasSeen(_ part: BookmarkPart) -> Bool {
    part.token.hasPrefix(device + " ") ? part.added < time : part.added / 1000 <= seenUntil
  }
}

/// These are merged as another machine's changes are, so a second delivery changes nothing.
extension UserState {
  package func mark(_ ids: [Int], read isRead: Bool, stamp: ChangeStamp) throws {
    _ = try merge(ids, into: .readMark, isRead, stamp.time)
  }

  package func addBookmark(_ id: Int, newestId: Int?, stamp: ChangeStamp) throws {
    let known = try parts(ofBookmark: id)
    guard !known.parts.contains(where: { $0.token == stamp.token(for: .saved) }) else { return }
    let created = min(stamp.time, clock()) / 1000
    let values: [(BookmarkPart.Kind, Int?)] = [(.saved, created), (.newestId, newestId)]
    let added = values.compactMap { kind, value in
      value.map {
        BookmarkPart(
          token: stamp.token(for: kind), kind: kind, value: String($0), added: stamp.time, changed: stamp.time
        )
      }
    }
    // A bookmark that the device knew as removed starts afresh.
    let outdated = known.bookmark == nil ? turnedOff(known.parts, by: stamp) : []
    _ = try merge(BookmarkParts(id: id, parts: outdated + added))
  }

  /// The bookmark stays if it was added or edited out of the device's sight.
  package func removeBookmark(_ id: Int, stamp: ChangeStamp) throws {
    let saved = try parts(ofBookmark: id).parts.filter { $0.kind == .saved }
    _ = try merge(BookmarkParts(id: id, parts: turnedOff(saved, by: stamp)))
  }

  private func turnedOff(_ parts: [BookmarkPart], by stamp: ChangeStamp) -> [BookmarkPart] {
    parts.filter { $0.value != nil && stamp.hasSeen($0) }.map {
      BookmarkPart(
        token: $0.token, kind: $0.kind, value: nil, added: $0.added, changed: max(stamp.time, $0.added + 1))
    }
  }
}
