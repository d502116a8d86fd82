import Basics
import HackerNews
import SearchText
import Services

/// The keys that act on an item in the same way in every screen.
extension ScreenContext {
  /// Handles a key that is about `item`.
  func handle(_ key: Key, on item: Item) throws -> Action {
    let story = try services.story(of: item)
    switch key {
    case "o": return story.safeURL == story.discussionURL ? browse(story.safeURL) : try follow(story.safeURL)
    case "c": return browse(item.discussionURL)
    case "y", "Y":
      let link = key == "y" ? item.discussionURL : story.safeURL
      effects.append(.copy(link))
      return say("Copied \(link)")
    case "f": return try toggleBookmark(item)
    case "u":
      let isRead = try !services.entry(for: item).isRead
      try services.mark([item.id], read: isRead)
      return say(isRead ? "Marked as read" : "Marked as unread")
    case "a": return try openArticle(of: story)
    case "@":
      guard let name = item.by else { return say("This item has no author") }
      return .push(try ListScreen(member: name, context: self))
    default: return .pass
    }
  }

  /// Opens the link that a digit names, or asks for the rest of its number if there could be more.
  func follow(digit: Int, among links: [String]) throws -> Action {
    func open(_ number: Int?) throws -> Action {
      try number.flatMap { links[safe: $0 - 1] }.map(follow)
        ?? say(links.isEmpty ? "There are no links here" : "The links go from 1 to \(links.count)")
    }
    guard digit > 0, digit * 10 <= links.count else { return try open(digit) }
    return ask("Open link: ", text: String(digit)) { try open($0.trimmed.wholeNumber) }
  }

  /// Opens an item's thread at that item.
  func open(_ id: Int, highlighter: Highlighter? = nil) throws -> Action {
    do {
      return .push(try ThreadScreen(opening: id, highlighter: highlighter, context: self))
    } catch {
      guard case .itemNotArchived = error else { throw error }
      return say("Not archived; run: \(Remedy.syncThread(id).command)")
    }
  }

  private func openArticle(of story: Item) throws -> Action {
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

  private func follow(_ link: String) throws -> Action {
    try Item.linkedId(in: link).map { try open($0) } ?? browse(link)
  }

  private func browse(_ link: String) -> Action {
    effects.append(.browse(link))
    return say("Opened \(link)")
  }

  private func toggleBookmark(_ item: Item) throws -> Action {
    guard let bookmark = try services.bookmark(item.id) else {
      try services.edit(BookmarkEdit(ids: [item.id]))
      return say("Bookmarked")
    }
    let remove = { [self] in
      try services.removeBookmarks([item.id])
      return say("Bookmark removed")
    }
    // One slip of a key must not cost what the user wrote.
    guard bookmark.note != nil || !bookmark.tags.isEmpty else { return try remove() }
    return confirm("Lose its tags and note too?", then: remove)
  }
}
