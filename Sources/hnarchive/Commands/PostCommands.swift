import Account
import Basics
import HackerNews
import JSON
import Presentation

private let postingDetails = """
  It needs 'hnarchive login' and a terminal. It opens $VISUAL or $EDITOR, shows the post as the site will set it, and \
  sends it only after a yes. Until the site has taken it, the text is a draft, and the same command goes on with it.
  """

extension Command {
  static let reply = Command(
    name: "reply", summary: "Write a comment, and send it to the site", forms: ["ID"],
    details: postingDetails,
    examples: ["reply 8863"]
  ) { context in
    let id = try Item.id(from: try context.arguments.onlyWord("an item id"))
    try context.console.print(try Composer(context).reply(to: id))
  }

  static let submit = Command(
    name: "submit", summary: "Submit a link or a text to the site", forms: ["[URL] [--title TEXT]"],
    details: postingDetails + " It first shows the archive's earlier submissions of the link.",
    options: [Option("--title", value: "TEXT", "The title to start with")],
    examples: ["submit https://example.com/post --title 'A post'"]
  ) { context in
    try context.arguments.allowWords(1)
    let url = try context.arguments.words.first.map { word in
      guard let url = WebAddress(word) else { throw Failure.usage("'\(word)' is not an http or https URL") }
      return url
    }
    try context.console.print(try Composer(context).submit(url, title: context.arguments["--title"]))
  }

  static let drafts = Command(
    name: "drafts", summary: "List your posts that were not sent",
    details: "Each comes with the command that goes on with it. To give one up, delete its file.",
    examples: ["drafts"]
  ) { context in
    try context.arguments.allowWords(0)
    let drafts = Draft.all(in: context.settings.privateFolder)
    for draft in drafts { try print(draft, context) }
    if drafts.isEmpty, !context.wantsJSON { context.hint("No drafts.") }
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
    WebAddress(post.url).map { shellQuoted($0.text) }
    ?? post.title.nonEmpty.map { "--title " + shellQuoted($0) }
  let command = post.parent.map { "reply \($0)" } ?? "submit" + (story.map { " " + $0 } ?? "")
  let theme = context.console.theme
  let state = isInDoubt ? Line("may have been posted", .accent) : nil
  let opening = Line("  " + (post.title.nonEmpty ?? post.text.lines[0]))
  try context.console.print([
    theme.joined([
      Line("hnarchive " + command, .bold), draft.changed.map { Line(theme.moment($0), .dim) }, state,
    ]),
    opening.truncated(to: theme.proseWidth, ellipsis: theme.glyphs.ellipsis),
    Line("  " + draft.path, .dim),
  ])
}
