import Basics
import Documents
import HTTP
import Services

/// What a page has of its own.
struct View {
  /// The main navigation's entries, and the keys that lead to them.
  enum Section: String, CaseIterable {
    case days = "Days"
    case feeds = "Feeds"
    case catchup = "Catch-up"
    case bookmarks = "Bookmarks"
    case watches = "Watches"
    case answers = "Answers"
    case trends = "Trends"
    case top = "Top"
    case mutes = "Mutes"
    case kept = "On this device"
    case status = "Status"
    case keys = "Keys"

    fileprivate var path: String {
      switch self {
      case .days: "/"
      case .feeds: "/feed/top"
      case .catchup: "/catchup"
      case .trends: "/trend"
      case .kept: "/kept"
      default: "/" + rawValue.lowercased()
      }
    }
  }

  let title: String
  var section: Section?
  /// The page's Atom feed.
  var feed: Address?
  /// What stands in the search box.
  var query: String?
  var status = Response.Status.ok
  let content: HTML

  var main: HTML { #"<main id="main" data-title="\#(title) · hnarchive">\#(content)</main>"# }
}

extension Visit {
  private static let sectionsInView = 5

  /// The script keeps these on the device.
  private static let looks: HTML = {
    let sizes = [90, 100, 115, 130, 160, 200].map { ($0 == 100 ? "" : String($0), "Text \($0)%") }
    let themes = [("", "System theme"), ("light", "Light"), ("dark", "Dark")]
    return """
      <div class="looks">\(HTML.select("size", label: "Text size", chosen: nil, sizes))\
      \(HTML.select("theme", label: "Theme", chosen: nil, themes))</div>
      """
  }()

  func response(_ page: View) -> Response { Response(page.status, html: document(page)) }

  private func document(_ page: View) -> HTML {
    let links = View.Section.allCases.map { section -> HTML in
      #"<a href="\#(section.path)"\#(if: section == page.section, #" aria-current="page""#)>\#(section.rawValue)</a>"#
    }
    let feed = page.feed.map { feed -> HTML in
      #"<link rel="alternate" type="application/atom+xml" title="\#(page.title)" href="\#(forFeedReader(feed))">"#
    }
    let folder = StaticFiles.folder
    return """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="theme-color" media="(prefers-color-scheme: light)" content="#fbfaf7">
      <meta name="theme-color" media="(prefers-color-scheme: dark)" content="#17181b">
      <title>\(page.title) · hnarchive</title>
      <link rel="stylesheet" href="\(folder)/style.css">
      <link rel="icon" href="\(folder)/icon.svg">
      <link rel="apple-touch-icon" href="\(folder)/icon-192.png">
      <link rel="manifest" href="\(folder)/app.webmanifest">
      <link rel="search" type="application/opensearchdescription+xml" title="hnarchive" href="/opensearch.xml">
      \(feed)<script src="\(folder)/look.js"></script><script type="module" src="\(folder)/main.js"></script>
      </head>
      <body data-time="\(services.settings.nowMilliseconds)"\(if: mayWrite, " data-writable")>
      <a class="skip" href="#main">Skip to the content</a>
      <header class="top">
      <a class="brand" href="/"><img src="\(folder)/icon.svg" alt="" width="26" height="26"><span>hnarchive</span></a>
      <form id="search" role="search" action="/search"><input type="search" name="q" value="\(page.query ?? "")" \
      placeholder="Search the archive" aria-label="Search the archive" autocomplete="off" autocapitalize="none" \
      spellcheck="false"\(if: page.query == "", " autofocus")></form>
      <nav aria-label="Sections">\(Array(links.prefix(Self.sectionsInView)))</nav>
      <details class="menu"><summary>More</summary><div>\(Array(links.dropFirst(Self.sectionsInView)))\(Self.looks)</div></details>
      </header>
      \(page.main)
      <div id="toast" role="status">\(outcome.map(toast))</div><p id="announcer" class="unseen" aria-live="polite"></p>
      </body>
      </html>
      """
  }
}

extension Response {
  init(_ status: Status = .ok, html: HTML, type: String = "text/html") {
    self.init(status, type: type + "; charset=utf-8", body: html.bytes)
  }
}
