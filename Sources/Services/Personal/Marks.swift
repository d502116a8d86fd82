import Archive
import HackerNews
import SearchText
import UserData

/// Read marks and mutes.
extension Services {
  /// The items with their marks as they are now.
  package func entries(for items: [Item]) throws(ServiceError) -> [Entry] {
    try withoutMutes.read { reader in try reader.snapshot { try items.map(reader.entry(for:)) } }
  }

  package func entry(for item: Item) throws(ServiceError) -> Entry { try entries(for: [item])[0] }

  package func mark(_ ids: [Int], read isRead: Bool) throws(ServiceError) {
    try change {
      try $0.mark(ids, read: isRead)
    } as: {
      "marked \(ids.naming("item")) as \(isRead ? "read" : "unread")"
    }
  }

  /// Marks just the stories that the request lists now, so a late riser stays as it is. The rows are their ids.
  package func mark(listedBy request: DayRequest, read isRead: Bool) throws(ServiceError) -> Page<Int> {
    var marked = Page<Int>()
    try typingErrors {
      try days(request).forEachPage { page in
        marked.rows += page.rows.flatMap(\.stories).map(\.item.id)
        marked.mutedCount += page.mutedCount
      }
    }
    try mark(marked.rows, read: isRead)
    return marked
  }

  package func mutes() throws(ServiceError) -> [MuteRule] { try readState { try $0.muteRules() } }

  /// Turns rules on, or every spelling of them off. Says for each whether that changed anything.
  package func setMutes(_ rules: [MuteRule], isOn: Bool) throws(ServiceError) -> [Bool] {
    try change {
      try $0.setMutes(rules, isOn: isOn)
    } as: { outcomes in
      let changed = zip(rules, outcomes).filter(\.1).map { "'\($0.0.text)'" }
      return "\(isOn ? "added" : "removed") \(changed.naming("mute"))"
    }
  }
}
