import Account
import Basics
import HackerNews
import JSON
import Services
import TerminalText

private let postingDetails = """
  It needs 'hnarchive login' and a terminal. It opens $VISUAL or $EDITOR, shows the post as the site will set it, and \
  sends it only after a yes. Until the site has taken it, the text is a draft, and the same command goes on with it.
  """

private let title = Parameter.text("title", "The title to start with")
private let storyLink = Parameter<WebAddress>("url", as: nil, "") { text, _ in
  guard let url = WebAddress(text) else { throw Failure.usage("'\(text)' is not an http or https URL") }
  return url
}.asWord("a link")

extension Command {
  static let reply = Command(
    name: "reply", summary: "Write a comment, and send it to the site", forms: ["ID"],
    details: postingDetails, examples: ["reply 8863"]
  ) {
    Variant(taking: [Signature](.id)) { context in
      let id = try context.arguments.value(of: .id)
      try context.console.print(try Composer(context).reply(to: id))
    }
  }

  static let submit = Command(
    name: "submit", summary: "Submit a link or a text to the site", forms: ["[URL] [--title TEXT]"],
    details: postingDetails + " It first shows the archive's earlier submissions of the link.",
    examples: ["submit https://example.com/post --title 'A post'"]
  ) {
    Variant(taking: [Signature](storyLink, title)) { context in
      let url = try context.arguments[storyLink]
      try context.console.print(try Composer(context).submit(url, title: try context.arguments[title]))
    }
  }

  static let drafts = Command(
    name: "drafts", summary: "List your posts that were not sent",
    details: "Each comes with the command that goes on with it. To give one up, delete its file.",
    examples: ["drafts"]
  ) {
    Variant { context in
      let drafts = Draft.all(in: context.settings.privateFolder)
      for draft in drafts { try print(draft, context) }
      if drafts.isEmpty, !context.wantsJSON { context.hint("No drafts.") }
    }
  }
}

private func print(_ draft: Draft, _ context: Context) throws {
  let post = try draft.post()
  let isInDoubt = try !draft.attempts().isEmpty
  guard !context.wantsJSON else {
    let json: JSONObject = [
      "type": post.parent == nil ? "story" : "comment", "parent": post.parent, "title": post.title.nonEmpty,
      "url": post.url.nonEmpty, "text": post.text, "changed": draft.changed, "path": draft.path,
      "maybe_sent": isInDoubt,
    ]
    return try context.console.print(json: json)
  }
  let story =
    WebAddress(post.url).map { $0.text.shellQuoted }
    ?? post.title.nonEmpty.map { "--title " + $0.shellQuoted }
  let command = post.parent.map { "reply \($0)" } ?? "submit" + (story.map { " " + $0 } ?? "")
  let theme = context.console.theme
  let state = isInDoubt ? Line("may have been posted", .accent) : nil
  let opening = Line("  " + (post.title.nonEmpty ?? post.text.lines[0]))
  try context.console.print([
    theme.joined([
      Line("hnarchive " + command, .bold), draft.changed.map { Line(theme.moment($0), .dim) }, state,
    ]), opening.truncated(to: theme.proseWidth, ellipsis: theme.glyphs.ellipsis),
    Line("  " + draft.path, .dim),
  ])
}
