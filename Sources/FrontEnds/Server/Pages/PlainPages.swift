import Basics
import Documents
import HTTP
import HackerNews
import Services

/// The pages that need nothing from the archive.
extension Visit {
  func welcomePage() -> View {
    let stories = fetchButton(
      for: .syncDays(calendar.lastDays(3), storiesOnly: true), label: "Fetch the last three days' stories")
    let content: HTML = """
      <div class="message"><h1>The archive is empty</h1>
      <p>A first sync fetches the last days with their comments, and the stories of all time with many points. \
      It takes a few minutes.</p><div class="line">\(fetchButton(for: .sync))\(stories)</div>
      <p>In a terminal, <code>\(Remedy.sync.command)</code> does the same, and <code>hnarchive import FILE</code> \
      reads a dump.</p></div>
      """
    return View(title: "The archive is empty", section: .days, content: content)
  }

  func troublePage(_ refusal: Refusal, cause: ServiceError?) -> Response {
    var heading = refusal.status.heading
    var more: HTML = ""
    switch cause {
    case .noArchive where request.isRead && address.path != "/item":
      var welcome = welcomePage()
      welcome.status = address.path == "/" ? .ok : refusal.status
      return response(welcome)
    case .itemNotArchived, .noArchive:
      guard let id = try? arguments.value(of: .id) else { break }
      heading = "Not in the archive"
      let missing = ServiceError.itemNotArchived(id)
      let link = HTML.outsideLink("Open it on Hacker News", to: Item(id: id).discussionURL)
      more = "\(advice(missing.description.asSentence, remedy: missing.remedy))<p>\(link)</p>"
    case .articleNotSaved(let id):
      heading = "The article is not saved"
      let button = fetchButton(for: .syncArticles(of: id), label: "Save the article")
      let link = HTML.link("Back to the thread", to: .item(id))
      more = "\(button ?? advice(refusal.reason.asSentence, remedy: cause?.remedy))<p>\(link)</p>"
    default: break
    }
    if refusal.status == .unauthorized { more = tokenForm(after: refusal) }
    if more.bytes.isEmpty { more = advice(refusal.reason.asSentence, remedy: cause?.remedy) }
    if ["/fetch", "/fetching"].contains(address.path), refusal.status == .unavailable,
      let remedy = try? Remedy(Arguments(page: request.query + request.form, calendar: calendar))
    {
      more += fetchButton(for: remedy, label: "Try again", back: backAddress ?? Address("/")) ?? ""
    }
    if let backAddress { more += #"<p><a href="\#(backAddress)" data-returns>Go back</a></p>"# }
    let content: HTML = #"<div class="message"><h1>\#(heading)</h1>\#(more)</div>"#
    return response(View(title: heading, status: refusal.status, content: content))
  }

  func keysPage() -> View {
    let sections = Self.keys.map { heading, keys -> HTML in
      let rows = keys.map { names, meaning -> HTML in
        "<dt>\(names.split(separator: " ").map { "<kbd>\(String($0))</kbd> " as HTML })</dt><dd>\(meaning)</dd>"
      }
      return #"<h2>\#(heading)</h2><dl class="table">\#(rows)</dl>"#
    }
    return View(title: "Keys", section: .keys, content: "<h1>Keys</h1>\(sections)")
  }

  private static let keys: KeyValuePairs<String, KeyValuePairs<String, String>> = [
    "Everywhere": [
      "j k": "Next and previous", "g G": "First and last", "s /": "Search; Down goes on to the hits",
      "q": "Back", "1 – 0": "Days, Top, New, Best, Ask, Show, Jobs, Active, Bookmarks, Catch-up",
      "W": "Watches", "U": "Undo the newest change to your bookmarks, marks, mutes or watches",
      "?": "These keys",
    ],
    "On a story or a comment": [
      "o": "Open the story's link, and mark it read", "c": "Open the page on the site",
      "a": "Read the saved article", "f": "Bookmark, or remove the bookmark",
      "# e": "Edit the bookmark's tags and note", "u": "Mark as read or unread",
      "m": "Mute its site, its author or a word",
      "F": "Fetch the thread",
      "y Y": "Copy the link to the site, or the story's link", "@": "The author's profile",
      "R": "Other submissions, mentions and similar stories",
    ],
    "Lists": [
      "Enter l": "Open the thread", "n N": "Next and previous day", "d": "Go to a date",
      "t": "Step the threshold", "D": "Mark the day as read, or take that back",
      "M": "In Catch-up and Watches: mark what is listed", "r": "Load again what a sync has added",
    ],
    "Threads": [
      "h l Enter": "Fold, unfold, or either; h on a folded comment goes to its parent",
      "H L": "Fold all replies; unfold everything", "n N": "Next and previous top-level comment",
      "p": "The parent", "Tab": "From a chosen comment, the next new one; Shift goes back, and Esc lets go",
      "M": "Mark all as read", "] [": "The list's next and previous story",
    ],
  ]
}

extension Response.Status {
  fileprivate var heading: String {
    switch self {
    case .badRequest: "That did not work"
    case .unauthorized: "This archive is private"
    case .forbidden, .methodNotAllowed: "Not allowed"
    case .notFound: "Not found"
    case .unavailable: "Not now"
    default: "Something went wrong"
    }
  }
}
