import Account
import Basics
import HackerNews
import Platform
import SearchText
import Services
import TerminalText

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
    guard !context.wantsJSON else { throw Failure.usage("--json cannot be used with a post") }
    guard hasTerminal else {
      throw Failure.usage("posting needs a terminal, because the site asks that it not be automated")
    }
    self.context = context
    member = try Member(settings: context.settings)
  }

  /// Returns what came of it.
  func reply(to id: Int) throws -> String { try compose(Draft(replyTo: id, in: folder)) }

  func submit(_ url: WebAddress?, title given: String?) throws -> String {
    let title = given?.split(whereSeparator: \.isWhitespace).joined(separator: " ").nonEmpty
    try show(earlierSubmissions(of: url?.text ?? "").map { Line($0) })
    let stories = try Draft.all(in: folder).filter { try $0.post().parent == nil }
    // A draft goes by the link that it has now, or without one, by its title.
    let begun = try stories.first { draft in
      let post = try draft.post()
      let hasSameLink = WebAddress(post.url)?.pageKey == url?.pageKey
      let isOtherTitle = url == nil && title != nil && title != post.title
      return hasSameLink && !isOtherTitle
    }
    if begun == nil, !stories.isEmpty {
      try show([Line("This is a new story; 'hnarchive drafts' lists your unsent ones.")])
    }
    return try compose(begun ?? Draft(newStoryIn: folder), url: url?.text, title: title)
  }

  private func compose(_ draft: Draft, url: String? = nil, title: String? = nil) throws -> String {
    let lock = try draft.lock()
    defer { withExtendedLifetime(lock) {} }
    do {
      let lookup = try lookForAttempts(of: draft)
      if let found = lookup?.found { return try settle(draft, as: found) }
      var post = try draft.post()
      if post.url.isEmpty, let url { post.url = url }
      post.title = title ?? post.title
      let answered = try member.prepare(replyTo: post.parent)
      try draft.save(
        post, notes: Self.help + (answered.map(quoting) ?? [""] + earlierSubmissions(of: post.url)))
      let warning = lookup.map { "You have sent this before, with no clear answer; \($0.absence)." }
      return try editUntilDecided(draft, answered: answered, shownURL: url, warning: warning)
    } catch let failure as Failure {
      guard try !removeIfUnused(draft) else { throw failure }
      throw Failure("\(failure). Your text is kept in \(draft.path)", kind: failure.kind)
    }
  }

  private func editUntilDecided(_ draft: Draft, answered: ShownItem?, shownURL: String?, warning: String?)
    throws -> String
  {
    while true {
      try Editor.edit(draft.path, environment: context.settings.environment)
      guard try !removeIfUnused(draft) else {
        return "Nothing was written, so nothing was sent. An editor with a window of its own may need --wait."
      }
      let post = try draft.post()
      let earlier = post.url == shownURL ? [] : try earlierSubmissions(of: post.url)
      let warnings = [warning, post.fault.map { "This cannot be sent: \($0)." }].compactMap(\.self)
      try show(
        preview(of: post, answering: answered) + earlier.map { Line($0) } + warnings.map { Line($0, .bold) })
      switch try choice(maySend: post.fault == nil) {
      case .edit: continue
      case .no: return "Not sent. 'hnarchive drafts' lists it."
      case .delete:
        try draft.remove()
        return "Not sent, and the draft is deleted."
      case .yes:
        // An earlier try may have come to light while the user was writing.
        if let found = try lookForAttempts(of: draft)?.found { return try settle(draft, as: found) }
        try show([Line("Sending. If this is stopped, the next try looks for the post first.", .dim)])
        return "Posted: " + finish(post, id: try member.send(post, from: draft))
      }
    }
  }

  private func removeIfUnused(_ draft: Draft) throws -> Bool {
    guard try draft.post().isEmpty, try draft.attempts().isEmpty else { return false }
    try draft.remove()
    return true
  }

  private func lookForAttempts(of draft: Draft) throws -> PostLookup? {
    let attempts = try draft.attempts()
    return attempts.isEmpty ? nil : try member.lookFor(attempts)
  }

  private func settle(_ draft: Draft, as found: (id: Int, attempt: Draft.Attempt)) throws -> String {
    let post = try draft.post()
    let hasChanged = post != found.attempt.post && !post.isEmpty
    try hasChanged ? draft.forget(found.attempt) : draft.remove()
    return "An earlier try did get through, so nothing was sent now: "
      + finish(found.attempt.post, id: found.id)
      + (hasChanged ? " The draft has changed since, and stays." : "")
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
    let text = ProseLayout(theme: theme, width: min(100, theme.proseWidth)).lines(
      of: post.blocks, numbersLinks: false)
    return [Line()] + head + [Line()] + text + (text.isEmpty ? [] : [Line()])
  }

  private func earlierSubmissions(of url: String) throws -> [String] {
    guard let address = WebAddress(url), Files.exists(context.services.archivePath) else { return [] }
    var request = ParsedSearch(Query(requiring: .link(address)), order: .recent)
    request.limit = 10
    let stories = try context.services.withoutMutes.search(request).page.rows.map(\.entry.item)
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
