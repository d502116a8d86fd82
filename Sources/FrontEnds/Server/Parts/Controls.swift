import Documents
import HackerNews

/// Links, buttons and fields that several pages have.
extension HTML {
  static func link(_ label: String, to address: Address, key: String? = nil) -> HTML {
    #"<a href="\#(address)"\#(keyAttribute(key))>\#(label)</a>"#
  }

  /// Whoever keeps this page keeps the one that it leads to as well.
  static func keptLink(_ label: String, to address: Address) -> HTML {
    #"<a data-keep href="\#(address)">\#(label)</a>"#
  }

  /// A row of links, of which one may be the page that is shown.
  static func tabs(_ name: String, _ tabs: [(label: String, address: Address, isCurrent: Bool)]) -> HTML {
    let links = tabs.map { tab -> HTML in
      #"<a href="\#(tab.address)"\#(if: tab.isCurrent, #" aria-current="true""#)>\#(tab.label)</a>"#
    }
    return #"<nav class="tabs" aria-label="\#(name)">\#(links)</nav>"#
  }

  static func select(
    _ name: String, label: String, form: String? = nil, chosen: String?,
    _ options: [(value: String, label: String)]
  ) -> HTML {
    let options = options.map { option -> HTML in
      let isChosen = option.value == chosen?.lowercased() ?? ""
      return #"<option value="\#(option.value)"\#(if: isChosen, " selected")>\#(option.label)</option>"#
    }
    let owner = form.map { form -> HTML in #" form="\#(form)""# }
    return #"<select name="\#(name)"\#(owner) aria-label="\#(label)">\#(options)</select>"#
  }

  static func hidden(_ name: String, _ value: String) -> HTML {
    #"<input type="hidden" name="\#(name)" value="\#(value)">"#
  }

  /// A script loads what it leads to once it comes into view.
  static func more(_ label: String, at address: Address) -> HTML {
    #"<a class="more" rel="next" href="\#(address)">\#(label)</a>"#
  }

  static func keyAttribute(_ key: String?) -> HTML { key.map { #" data-key="\#($0)""# } ?? "" }
}

extension Visit {
  /// A form that posts its fields and comes back to this page. Nothing if the server is read-only.
  func form(to path: String, style: String = "inline", back: Address? = nil, _ fields: HTML) -> HTML {
    guard mayWrite else { return "" }
    let back = HTML.hidden("back", (back ?? address).description)
    return #"<form class="\#(style)" method="post" action="\#(path)">\#(back)\#(fields)</form>"#
  }

  func button(
    _ label: String, to path: String, key: String? = nil, back: Address? = nil,
    _ fields: KeyValuePairs<String, String>
  )
    -> HTML
  {
    form(
      to: path, back: back,
      "\(fields.map { HTML.hidden($0, $1) })<button\(HTML.keyAttribute(key))>\(label)</button>")
  }

  /// One form for all the bookmark buttons inside. Thousands of forms, or of buttons that name one, stall a browser.
  func withBookmarkButtons(_ content: HTML) -> HTML {
    mayWrite ? form(to: "/bookmarks/add", style: "items", content) : content
  }

  func bookmarkButton(for entry: Entry) -> HTML {
    guard mayWrite else {
      return "\(if: entry.isBookmarked, #"<span class="star on" role="img" aria-label="Bookmarked"></span>"#)"
    }
    let state: HTML =
      entry.isBookmarked ? #"formaction="/bookmarks/remove" aria-pressed="true""# : #"aria-pressed="false""#
    return
      #"<button class="star" \#(state) name="id" value="\#(entry.item.id)" aria-label="Bookmark"></button>"#
  }

  /// A feed reader has no cookie, so the address carries the feed key.
  func forFeedReader(_ feed: Address) -> String {
    origin + feed.with(.token, access.token.feedKey).description
  }

  func feedLink(_ feed: Address) -> HTML { #"<a href="\#(forFeedReader(feed))">Atom feed</a>"# }
}

extension Sequence<Int> {
  /// As a form's field holds many ids.
  var fieldValue: String { map(String.init).joined(separator: " ") }
}

extension Day {
  /// "1 October 2024".
  var inWords: String { spelled(monthLetters: .max) }

  /// "1 Oct 2024".
  var inFewLetters: String { spelled(monthLetters: 3) }

  /// "1 Oct".
  var withoutYear: String { inFewLetters.removingSuffix(" \(parts.year)") ?? inFewLetters }

  private func spelled(monthLetters: Int) -> String {
    let (year, month, date) = parts
    return "\(date) \(Self.monthNames[month - 1].prefix(monthLetters)) \(year)"
  }
}
