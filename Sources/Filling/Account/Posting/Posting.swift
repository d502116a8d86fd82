import Basics
import HackerNews
import Platform

/// Sends posts. A caller must have had the user's yes for this very text.
extension Member {
  /// Makes sure that a post can be sent before it is written. For a reply, returns what it answers.
  package func prepare(replyTo parent: Int?) throws -> ShownItem? {
    try client.reporting(at: Self.page(forReplyTo: parent)) { try form(forReplyTo: parent).item }
  }

  /// Sends the post once, and removes its draft if the site has taken it. Returns its id, where that is known.
  package func send(_ post: Post, from draft: Draft) throws -> Int? {
    let page = Self.page(forReplyTo: post.parent)
    let form = try client.reporting(at: page) { try self.form(forReplyTo: post.parent).form }
    let attempt = try draft.beginAttempt(with: post)
    do {
      let id = try deliver(attempt, with: form)
      try draft.remove()
      let listed = id == nil ? try? lookFor([attempt]) : nil
      return id ?? listed?.found?.id ?? listed?.others.first?.id
    } catch SiteTrouble.noAnswer(let cause) {
      return try settle(attempt, of: draft, after: cause)
    } catch let trouble as SiteTrouble where trouble.leavesDoubt {
      let failure = trouble.failure(seeAt: client.address.url(of: page))
      throw Failure(
        "\(failure). It is not known whether it was posted, so first look at \(addressOfPosts(like: post))",
        kind: failure.kind)
    } catch let trouble as SiteTrouble {
      try draft.forget(attempt)
      let failure = trouble.failure(seeAt: client.address.url(of: page))
      throw Failure("nothing was posted: \(failure)", kind: failure.kind)
    }
  }

  private static func page(forReplyTo parent: Int?) -> String { parent.map { "item?id=\($0)" } ?? "submit" }

  private func form(forReplyTo parent: Int?) throws -> (form: Form, item: ShownItem?) {
    guard let parent else {
      let page = try client.page(at: "submit")
      guard let form = page.submitForm else { throw refusal(on: page) }
      _ = try client.path(of: form, expecting: "r")
      return (form, nil)
    }
    let (page, item) = try client.page(ofItem: parent)
    guard let form = page.commentForm(on: parent) else {
      throw page.forms.isEmpty
        ? SiteTrouble.refused("item \(parent) takes no replies; threads close after two weeks")
        : client.unrecognised(page)
    }
    _ = try client.path(of: form, expecting: "comment")
    return (form, item)
  }

  /// Success and failure both redirect, and only the target tells them apart.
  private func deliver(_ attempt: Draft.Attempt, with form: Form, mayConfirm: Bool = true) throws -> Int? {
    let post = attempt.post
    let answer =
      try post.parent == nil
      ? client.send(form, to: "r", with: ["title": post.title, "url": post.url, "text": post.text])
      : client.send(form, to: "comment", with: ["text": post.text])
    let page: SitePage
    switch answer {
    case .page(let shown): page = shown
    case .redirect(let target, _):
      let success = post.parent == nil ? "newest" : client.address.path(of: form["goto"] ?? "")
      if target == success { return nil }
      let link = SiteLink(target)
      if post.parent == nil, link.page == "item", let id = link["id"]?.wholeNumber {
        return try check(id, isMadeBy: attempt)
      }
      page = try messagePage(at: link)
    }
    guard page.says("Please confirm that this is your comment") else { throw refusal(on: page) }
    guard mayConfirm, let again = post.parent.flatMap(page.commentForm) else {
      throw SiteTrouble.refused("the site asks for a confirmation that hnarchive cannot give")
    }
    return try deliver(attempt, with: again, mayConfirm: false)
  }

  /// The page that a redirect leads to, unless its address says it all.
  private func messagePage(at link: SiteLink) throws -> SitePage {
    let reason = link["fnop"] ?? link.page
    if reason.hasSuffix("toofast") { throw SiteTrouble.tooFast }
    switch reason {
    case "login": throw SiteTrouble.signedOut
    case "deadlink": throw Self.staleForm
    case "toonew": throw SiteTrouble.refused("the site does not let your account post this yet")
    case "showlim": throw SiteTrouble.refused("the site does not take a Show HN from your account yet")
    default:
      guard link.page == "x" else { throw SiteTrouble.unrecognised(saying: nil) }
      do {
        return try client.page(at: link.path)
      } catch SiteTrouble.unreachable(let cause) {
        throw SiteTrouble.noAnswer(cause)
      }
    }
  }

  private static let staleForm = SiteTrouble.refused("the site says that its form had expired")

  private func refusal(on page: SitePage) -> SiteTrouble {
    if page.isSignedOut { return .signedOut }
    if page.says("posting too fast") || page.says("submitting too fast") { return .tooFast }
    if page.says("Unknown or expired link") { return Self.staleForm }
    let hasFormAgain = page.submitForm != nil || page.forms.contains { $0["hmac"] != nil }
    guard hasFormAgain, page.isBare || page.says("Please try again"), let complaint = page.complaint else {
      return client.unrecognised(page)
    }
    return .refused("the site says \"\(complaint)\"")
  }

  /// A link that was submitted lately leads to that submission, where a new story might have been expected.
  private func check(_ id: Int, isMadeBy attempt: Draft.Attempt) throws -> Int {
    let item: ShownItem
    do {
      item = try client.page(ofItem: id).item
    } catch is SiteTrouble {
      throw SiteTrouble.unrecognised(saying: "a redirect to item \(id), which may be an earlier submission")
    }
    if isMade(by: attempt, item), attempt.post.hasText(of: item) { return id }
    guard isOwnAndNew(item, since: attempt) else {
      throw SiteTrouble.refused(
        "the link is on the site already, as \(address(ofItem: id)), which may have got your vote instead")
    }
    throw Failure(
      "the site has this link as your \(address(ofItem: id)), but with another title or text than this")
  }

  private func settle(_ attempt: Draft.Attempt, of draft: Draft, after cause: String) throws -> Int {
    let finding: String
    if let lookup = try? lookFor([attempt]) {
      if let id = lookup.found?.id {
        try draft.remove()
        return id
      }
      finding = lookup.absence
    } else {
      finding = "your newest posts could not be read"
    }
    throw Failure(
      "the site gave no answer (\(cause)), and \(finding). It was not sent again; see \(addressOfPosts(like: attempt.post))"
    )
  }
}

extension SiteTrouble {
  fileprivate var leavesDoubt: Bool {
    switch self {
    case .noAnswer, .throttled, .unrecognised: true
    case .unreachable, .signedOut, .refused, .tooFast: false
    }
  }
}
