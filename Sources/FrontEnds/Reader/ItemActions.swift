import Basics
import HackerNews
import SearchText
import Services

/// The keys that act on an item in the same way in every screen.
extension ScreenContext {
  /// Handles a key that is about `item`.
  func handle(_ key: Key, on item: Item) throws -> ScreenAction {
    let story = try services.story(of: item)
    switch key {
    case "o":
      try services.mark([story.id], read: true)
      return story.safeURL == story.discussionURL ? browse(story.safeURL) : try follow(story.safeURL)
    case "c": return browse(item.discussionURL)
    case "y", "Y":
      let link = key == "y" ? item.discussionURL : story.safeURL
      effects.append(.copy(link))
      return say("Copied \(link)")
    case "f": return try toggleBookmark(item)
    case "#": return try askForTags(of: item)
    case "e": return try askForNote(on: item)
    case "m": return askWhatToMute(about: item)
    case "F": return fetchThread(around: item.id, opens: false)
    case "u":
      let isRead = try !services.entry(for: item).isRead
      try services.mark([item.id], read: isRead)
      return say(isRead ? "Marked as read" : "Marked as unread")
    case "a": return try openArticle(of: story)
    case "@":
      guard let name = item.by else { return say("This item has no author") }
      return .push(
        try ListScreen(titled: name, context: self) { [services] in MemberSource(name, services: services) })
    case "R":
      let title = "Related to: " + story.name(in: nil)
      return .push(
        try ListScreen(titled: title, context: self) { [services] in
          try RelatedSource(story, services: services)
        })
    default: return actOnSite(key, on: item)
    }
  }

  /// Opens the link that a digit names, or asks for the rest of its number if there could be more.
  func follow(digit: Int, among links: [String]) throws -> ScreenAction {
    func open(_ number: Int?) throws -> ScreenAction {
      try number.flatMap { links[safe: $0 - 1] }.map(follow)
        ?? say(links.isEmpty ? "There are no links here" : "The links go from 1 to \(links.count)")
    }
    guard digit > 0, digit * 10 <= links.count else { return try open(digit) }
    return ask("Open link: ", text: String(digit)) { try open($0.trimmed.wholeNumber) }
  }

  /// Opens an item's thread at that item.
  func open(_ id: Int, highlighter: Highlighter? = nil) throws -> ScreenAction {
    do {
      let screen = try ThreadScreen(opening: id, highlighter: highlighter, context: self)
      if screen.lacksItems, options.fetchesOnOpening, fetch == nil {
        _ = fetchThread(around: id, opens: false)
      }
      return .push(screen)
    } catch {
      guard case .itemNotArchived = error else { throw error }
      guard !options.fetchesOnOpening else { return fetchThread(around: id, opens: true) }
      return confirm("Not archived. Fetch it?") { [self] in fetchThread(around: id, opens: true) }
    }
  }

  private func fetchThread(around id: Int, opens: Bool) -> ScreenAction {
    guard fetch == nil else { return say("Another thread is still being fetched") }
    fetch = (id, opens)
    effects.append(.fetchThread(around: id))
    return say("Fetching the thread...")
  }

  private func askForTags(of item: Item) throws -> ScreenAction {
    let old = try services.bookmark(item.id)?.tags ?? []
    return ask("Tags, with commas between: ", text: old.map { $0 + ", " }.joined()) { [self] text in
      let new = Bookmark.tags(from: [text])
      guard new != old else { return .stay }
      var edit = BookmarkEdit(ids: [item.id])
      edit.setTags(new, inPlaceOf: old)
      try services.edit(edit)
      return say(
        new.isEmpty ? "Tags removed" : "Bookmarked with " + new.map { "#" + $0 }.joined(separator: " "))
    }
  }

  private func askForNote(on item: Item) throws -> ScreenAction {
    let old = try services.bookmark(item.id)?.note ?? ""
    return ask("Note: ", text: old) { [self] text in
      guard text.trimmed != old.trimmed else { return .stay }
      var edit = BookmarkEdit(ids: [item.id])
      edit.note = text.trimmed
      edit.shownNote = old
      guard try services.edit(edit).rows.first?.outcome != .keptNewerNote else {
        return say("The note had changed elsewhere, so both are kept")
      }
      return say(text.trimmed.isEmpty ? "Note removed" : "Bookmarked with your note")
    }
  }

  /// Offers the story's site, or else the author.
  private func askWhatToMute(about item: Item) -> ScreenAction {
    let offer = item.site.map { "site:" + $0 } ?? item.by.map { "by:" + $0 } ?? ""
    return ask("Mute (a word, site: or by:): ", text: offer) { [self] text in
      guard !text.trimmed.isEmpty else { return .stay }
      let rule = try MuteRule(parsing: text)
      _ = try services.setMutes([rule], isOn: true)
      message = "Muted \(rule.text); U undoes that"
      return .reloadAll
    }
  }

  private func openArticle(of story: Item) throws -> ScreenAction {
    do {
      let article = try services.article(of: story)
      guard article.status == .saved else {
        return say("No text: \(article.reason ?? article.status.rawValue)")
      }
      return .push(TextScreen(article, of: story, context: self))
    } catch {
      switch error {
      case .storyHasNoArticle: return say("This story has no link")
      case .articleNotSaved: return say("Not saved; run: \(Remedy.syncArticles(of: story.id).command)")
      default: throw error
      }
    }
  }

  private func follow(_ link: String) throws -> ScreenAction {
    try Item.linkedId(in: link).map { try open($0) } ?? browse(link)
  }

  private func browse(_ link: String) -> ScreenAction {
    effects.append(.browse(link))
    return say("Opened \(link)")
  }

  private func toggleBookmark(_ item: Item) throws -> ScreenAction {
    guard try services.bookmark(item.id) != nil else {
      try services.edit(BookmarkEdit(ids: [item.id]))
      return say("Bookmarked")
    }
    func remove(isConfirmed: Bool) throws(ServiceError) -> ScreenAction {
      try services.removeBookmarks([item.id], isConfirmed: isConfirmed)
      return say("Bookmark removed")
    }
    do {
      return try remove(isConfirmed: false)
    } catch {
      guard error == .mistake(.unconfirmedRemoval(id: item.id)) else { throw error }
      return confirm("Lose its tags and note too?") { try remove(isConfirmed: true) }
    }
  }
}
