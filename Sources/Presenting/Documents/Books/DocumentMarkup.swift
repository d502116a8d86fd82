import Basics
import HackerNews

/// The parts that an HTML page and an EPUB have in common. They are well-formed XML.
struct DocumentMarkup {
  let calendar: LocalCalendar
  let prose: ProseWriter
  var address: (InnerLink.Target) -> String = { "#" + $0.anchor }

  func facts(_ parts: [HTML]) -> HTML { #"<p class="facts">\#(joined(parts))</p>"# }

  func link(_ link: InnerLink) -> HTML { #"<a href="\#(address(link.target))">\#(link.label)</a>"# }

  func entry(_ row: DocumentRow) -> HTML {
    let item = row.item
    let words = [item.site, item.score?.counting("point")].compactMap(\.self) + row.remarks
    let quote: HTML? = row.quote.isEmpty ? nil : "<blockquote>\(prose.html(of: row.quote))</blockquote>"
    let title =
      row.inside.map { link(InnerLink(row.title, $0.target)) } ?? prose.link(row.title, to: item.safeURL)
    let links = row.inside?.links.map(link) ?? [discussionLink(item)]
    return "\(title)\(facts(words.map { "\($0)" } + links))\(quote)"
  }

  /// What follows a story's title.
  func head(of story: Item) -> HTML {
    let link = story.site.map { [prose.link($0, to: story.safeURL)] } ?? []
    let words = story.facts(calendar: calendar).map { "\($0)" as HTML }
    return facts(link + words + [discussionLink(story)]) + prose.html(ofMarkup: story.text)
  }

  func opening(of chapter: EnclosedChapter) -> HTML {
    let remarks: HTML = #"<p class="remark">\#(chapter.remarks.joined(separator: " "))</p>"#
    return """
      \(heading(chapter.title, as: .story(chapter.id)))\(chapter.story.map(head))\
      \(if: !chapter.remarks.isEmpty, remarks)\(ways(chapter.shortcuts))
      """
  }

  func ways(_ links: [InnerLink]) -> HTML { #"<p class="ways">\#(joined(links.map(link)))</p>"# }

  func heading(_ text: String, as target: InnerLink.Target) -> HTML {
    guard case .story = target else { return #"<h3 id="\#(target.anchor)">\#(text)</h3>"# }
    return #"<h2 id="\#(target.anchor)">\#(text)</h2>"#
  }

  private func joined(_ parts: [HTML]) -> HTML {
    "\(parts.first)\(parts.dropFirst().map { " · \($0)" as HTML })"
  }

  private func discussionLink(_ item: Item) -> HTML {
    prose.link(item.discussionLabel, to: item.discussionURL)
  }
}
