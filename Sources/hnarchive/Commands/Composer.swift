import Account
import Basics
import HackerNews
import Platform
import Presentation
import SearchText
import Services

/// Takes a person through writing a post. This is the only way to `Member.send`, and it needs their yes.
struct Composer {
  private enum Choice: String, CaseIterable {
    case yes, edit, no, delete
  }

  private static let help = [
    "Lines that start like this one are not sent. Save and quit to see a preview.",
    "A blank line starts a paragraph, *stars* give italics, and two spaces before a line give code.",
  ]

  private let context: Context
  private let member: Member
  private var console: Console { context.console }
  private var folder: String { context.settings.privateFolder }

  init(_ context: Context) throws {
    try context.arguments.forbid(["--json"], with: "a post")
    guard hasTerminal else {
      throw Failure.usage("posting needs a terminal, because the site asks that it not be automated")
    }
    self.context = context
    member = try Member(settings: context.settings)
  }

  /// Returns what came of it.
  func reply(to id: Int) throws -> String { try compose(Draft(replyTo: id, in: folder)) { _ in } }

  func submit(_ url: WebAddress?, title: String?) throws -> String {
    try show(earlierSubmissions(of: url?.text ?? "").map { Line($0) })
    // A draft goes by the link that it has now, which need not be the one that it began with.
    let stories = try Draft.all(in: folder).filter { try $0.post().parent == nil }
    let begun = try stories.first { try WebAddress($0.post().url)?.pageKey == url?.pageKey }
    return try compose(begun ?? Draft(newStoryIn: folder)) { post in
      post.url = post.url.nonEmpty ?? url?.text ?? ""
      post.title = title?.split(whereSeparator: \.isWhitespace).joined(separator: " ") ?? post.title
    }
  }

  private func compose(_ draft: Draft, adjust: (inout Post) -> Void) throws -> String {
    let lock = try draft.lock()
    defer { withExtendedLifetime(lock) {} }
    do {
      var post = try draft.post()
      var warning: String?
      if let attempt = try draft.attempt() {
        if let id = try member.find(attempt) {
          let isSame = attempt.post == post
          try isSame ? draft.remove() : draft.forgetAttempt()
          return "Your last try did get through: " + finish(attempt.post, id: id)
            + (isSame ? "" : " The draft has changed since, and stays.")
        }
        warning =
          "You sent this at \(context.calendar.dateAndTime(attempt.time)), with no clear answer. It is not among your newest posts."
      }
      adjust(&post)
      let answered = try member.prepare(replyTo: post.parent)
      try draft.save(
        post, notes: Self.help + (answered.map(quoting) ?? [""] + earlierSubmissions(of: post.url)))
      return try editUntilDecided(draft, answered: answered, warning: warning)
    } catch let failure as Failure {
      guard try !draft.post().isEmpty else {
        try draft.remove()
        throw failure
      }
      throw Failure("\(failure). Your text is kept in \(draft.path)", kind: failure.kind)
    }
  }

  private func editUntilDecided(_ draft: Draft, answered: ShownItem?, warning: String?) throws -> String {
    while true {
      try Editor.edit(draft.path, environment: context.settings.environment)
      let post = try draft.post()
      guard !post.isEmpty else {
        try draft.remove()
        return "Nothing was written, so nothing was sent."
      }
      let warnings = [warning, post.fault.map { "This cannot be sent: \($0)." }].compactMap {
        $0.map { Line($0, .bold) }
      }
      try show(
        preview(of: post, answering: answered) + earlierSubmissions(of: post.url).map { Line($0) } + warnings)
      switch try choice(maySend: post.fault == nil) {
      case .edit: continue
      case .no: return "Not sent. 'hnarchive drafts' lists it."
      case .delete:
        try draft.remove()
        return "Not sent, and the draft is deleted."
      case .yes:
        let time = epochMilliseconds() / 1000
        let id = try member.send(post, from: draft)
        return "Posted: " + finish(post, id: id ?? (try? member.find(Draft.Attempt(post: post, time: time))))
      }
    }
  }

  private func choice(maySend: Bool) throws -> Choice {
    let question =
      (maySend ? "Send this as \(member.name)? (y)es, " : "") + "(e)dit, (n)ot now, or 'delete' the draft: "
    while let answer = try Keyboard.answer(to: question)?.trimmed.lowercased().nonEmpty {
      let choice = ["y": .yes, "e": .edit, "n": .no][answer] ?? Choice(rawValue: answer)
      if let choice, maySend || choice != .yes { return choice }
    }
    return .no
  }

  /// Fetches the thread, so that the post is in the archive. Returns where it is, and what went wrong with that.
  private func finish(_ post: Post, id: Int?) -> String {
    guard let place = id ?? post.parent else { return "the site has taken it, but does not list it yet." }
    let address = member.address(ofItem: place)
    do {
      try context.services.fetch(.threads(around: [post.parent, id].compactMap(\.self)))
      let isLate = try id.map { try !context.services.unarchived(among: [$0]).isEmpty } ?? false
      return address + (isLate ? " (the API does not have it yet; the next sync gets it)" : "")
    } catch {
      return "\(address) (the thread could not be fetched: \(error))"
    }
  }

  private func quoting(_ item: ShownItem) -> [String] {
    let paragraphs = [item.title, item.url].compactMap(\.self) + item.paragraphs
    let wrapped = paragraphs.flatMap { [""] + $0.lines.flatMap { Line($0).wrapped(to: 76).map(\.text) } }
    return ["", "You are answering \(item.author ?? "item \(item.id)"):"] + wrapped
  }

  private func preview(of post: Post, answering answered: ShownItem?) -> [Line] {
    let theme = console.theme
    let subject = answered.map { "Reply to \($0.author ?? "item") (\($0.title ?? String($0.id)))" }
    let head = [Line(subject ?? post.title, .bold)] + (post.url.isEmpty ? [] : [Line(post.url, .underline)])
    let text = Prose(theme: theme, width: min(100, theme.proseWidth)).lines(
      of: post.blocks, numbersLinks: false)
    return [Line()] + head + [Line()] + text + (text.isEmpty ? [] : [Line()])
  }

  private func earlierSubmissions(of url: String) throws -> [String] {
    guard let address = WebAddress(url), context.location.hasArchive else { return [] }
    var request = SearchRequest(Query(requiring: .link(address)), order: .recent)
    request.limit = 10
    let stories = try context.services.with { $0.appliesMutes = false }.search(request).page.rows.map(
      \.entry.item)
    guard !stories.isEmpty else { return ["The archive has no earlier submission of this link."] }
    return ["Earlier submissions of this link:"]
      + stories.map { story in
        let date = story.time.map { ", \(context.calendar.day(of: $0))" } ?? ""
        return "  \(story.id): \(story.name(in: nil)) (\(story.points.counting("point"))\(date))"
      }
  }

  private func show(_ lines: [Line]) throws {
    try console.print(lines)
    try console.output.flush()
  }
}
