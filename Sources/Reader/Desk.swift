import Archive
import Basics
import HackerNews
import Presentation
import SearchText
import UserData

package struct ReaderOptions {
  package var theme: Theme
  package var isCompact = false
  /// The threshold of the days, if the command line gave one.
  package var minPoints: Int?
  /// The threshold until the user has chosen one.
  package var standardMinPoints = 0
  package var catchup = Catchup.Scope(firstDay: nil, minPoints: 100, username: nil)

  package init(theme: Theme) { self.theme = theme }
}

/// What all screens share, and the keys that act on an item in the same way in each.
final class Desk {
  /// A question on the status line.
  struct Prompt {
    let label: String
    var editor: LineEditor
    /// Whether one key answers it: `y` accepts, and any other declines.
    var isYesOrNo = false
    let accept: (String) throws -> Action
  }

  let searcher: Searcher
  let state: UserState
  let searches: any SearchService
  let options: ReaderOptions
  var theme: Theme
  var size = (columns: 80, rows: 24)
  /// Shown on the status line until the next key.
  var message: String?
  var prompt: Prompt?
  var effects: [Effect] = []

  init(searcher: Searcher, state: UserState, searches: any SearchService, options: ReaderOptions) {
    self.searcher = searcher
    self.state = state
    self.searches = searches
    self.options = options
    theme = options.theme
  }

  var library: Library { searcher.library }
  /// The rows between the header and the status line.
  var bodyHeight: Int { max(1, size.rows - 2) }

  func theme(width: Int) -> Theme {
    var sized = theme
    sized.width = max(4, width)
    return sized
  }

  func ask(_ label: String, text: String = "", then accept: @escaping (String) throws -> Action) -> Action {
    prompt = Prompt(label: label, editor: LineEditor(text), accept: accept)
    return .stay
  }

  func confirm(_ question: String, then act: @escaping () throws -> Action) -> Action {
    prompt = Prompt(label: question + " (y/n) ", editor: LineEditor(), isYesOrNo: true) { _ in try act() }
    return .stay
  }

  func say(_ text: String) -> Action {
    message = text
    return .stay
  }

  /// Handles a key that is about `item`.
  func handle(_ key: Key, on item: Item) throws -> Action {
    let story = try item.story.flatMap(library.item) ?? item
    switch key {
    case "o": return story.safeURL == story.discussionURL ? browse(story.safeURL) : try follow(story.safeURL)
    case "c": return browse(item.discussionURL)
    case "y", "Y":
      let link = key == "y" ? item.discussionURL : story.safeURL
      effects.append(.copy(link))
      return say("Copied \(link)")
    case "f": return try toggleBookmark(item)
    case "u":
      let isRead = try !library.entry(for: item).isRead
      try state.mark([item.id], read: isRead)
      return say(isRead ? "Marked as read" : "Marked as unread")
    case "a":
      guard let article = try library.article(story.id) else {
        return say(
          story.url?.nonEmpty == nil
            ? "This story has no link" : "Not saved; run: hnarchive sync --articles \(story.id)")
      }
      guard article.status == .saved else {
        return say("No text: \(article.reason ?? article.status.rawValue)")
      }
      return .push(TextScreen(article, of: story, desk: self))
    case "@":
      guard let name = item.by else { return say("This item has no author") }
      return .push(try ListScreen(member: name, desk: self))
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
    try ThreadScreen(opening: id, highlighter: highlighter, desk: self).map { .push($0) }
      ?? say("Not archived; run: hnarchive sync \(id)")
  }

  private func follow(_ link: String) throws -> Action {
    try Item.linkedId(in: link).map { try open($0) } ?? browse(link)
  }

  private func browse(_ link: String) -> Action {
    effects.append(.browse(link))
    return say("Opened \(link)")
  }

  private func toggleBookmark(_ item: Item) throws -> Action {
    guard let bookmark = try state.bookmark(item.id) else {
      try state.save(Bookmark(id: item.id, created: theme.calendar.now))
      return say("Bookmarked")
    }
    let remove = { [self] in
      try state.removeBookmark(item.id)
      return say("Bookmark removed")
    }
    // One slip of a key must not cost what the user wrote.
    guard bookmark.note != nil || !bookmark.tags.isEmpty else { return try remove() }
    return confirm("Lose its tags and note too?", then: remove)
  }
}
