import Basics
import Documents
import HackerNews
import Services

/// Words notices for a page, where a remedy can be a link or a button.
extension Visit {
  func notices<Row>(of page: Page<Row>) -> HTML {
    "\(notices(page.notices))\(mutedHint(count: page.mutedCount))"
  }

  func notices(_ notices: [Notice]) -> [HTML] {
    notices.compactMap { notice in
      switch notice {
      case .mayHaveMore, .moreLooseHits, .onlyTopOfEachDay: return nil
      case .noStories, .noMatches, .caughtUp, .nothingRelated, .noAnswers, .noUnreadComments:
        return .emptyState(notice.text)
      case .commentsMatch(let count, let isLowerBound, let besideStories):
        let (opening, comments) = Notice.commentsMatchParts(
          count, isLowerBound: isLowerBound, besideStories: besideStories)
        return .notice("\(opening) \(HTML.link(comments, to: address.with(.scope, "comments"))).")
      case .strongerStoriesLead:
        return
          #"<p class="aside">\#(notice.text) \#(HTML.link("Exact matches only", to: address.with(.exact)))</p>"#
      case .needsOtherScope(.comments):
        let link = HTML.link("search the comments", to: address.with(.scope, "comments"))
        return .notice("Only comments can pass that filter; \(link).")
      default: return advice(notice.text, remedy: notice.remedy)
      }
    }
  }

  /// For a page that does not go on as it is scrolled.
  func limitHint<Row>(for page: Page<Row>) -> HTML? {
    guard page.notices.contains(.mayHaveMore(nextOffset: nil)) else { return nil }
    let link = HTML.link("Show all", to: address.without(.limit))
    return #"<p class="aside">The limit has cut this list. \#(link)</p>"#
  }

  func mutedHint(count: Int) -> HTML {
    guard count > 0 else { return "" }
    let link = HTML.link("Show", to: address.with(.noMute))
    return #"<p class="aside">Your mutes hide \#(count.counting("item")) here. \#(link)</p>"#
  }

  /// A button takes the place of the remedy's command. Where there can be none, the command is set as code.
  func advice(_ text: String, remedy: Remedy?) -> HTML {
    guard let remedy, let (before, after) = text.cut(at: "'\(remedy.command)'") else {
      return .notice("\(text)")
    }
    guard let button = fetchButton(for: remedy) else {
      return .notice(#"\#(before)<code tabindex="0">\#(remedy.command)</code>\#(after)"#, isAdvice: true)
    }
    let trouble = before.removingSuffix("; ").map { $0 + "." } ?? before.trimmed
    return .notice("\(trouble)", action: button, isAdvice: true)
  }
}

extension HTML {
  /// On a phone, advice follows the first stories of a list.
  static func notice(_ text: HTML, action: HTML? = nil, isAdvice: Bool = false) -> HTML {
    #"<div class="notice\#(if: isAdvice, " advice")"><p>\#(text)</p>\#(action)</div>"#
  }

  static func emptyState(_ text: String) -> HTML { #"<p class="empty">\#(text)</p>"# }
}
