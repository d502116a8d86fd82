import Basics

/// What the member's newest posts tell of attempts that had no clear answer.
package struct PostLookup {
  package let found: (id: Int, attempt: Draft.Attempt)?
  /// The member's other posts since then, newest first. The site rewords titles, so one may be the same.
  let others: [ShownItem]

  package var absence: String {
    let named = others.prefix(3).map { item in
      "item \(item.id) (\"\((item.title ?? item.paragraphs.first ?? "").prefix(60))\")"
    }
    let rest = named.isEmpty ? "" : ", unless it is " + named.joined(separator: " or ")
    return "the post is not among your newest so far" + rest
  }
}

extension Member {
  /// How much older than its sending a post may look, for the two clocks' sake.
  private static let clockSlack = 15 * 60

  /// Takes one draft's attempts, oldest first. There must be one.
  package func lookFor(_ attempts: [Draft.Attempt]) throws -> PostLookup {
    let first = attempts[0]
    let path = pathOfPosts(like: first.post)
    return try client.reporting(at: path) {
      let page = try client.page(at: path)
      guard client.isOurs(page), page.isBare || !page.items.isEmpty else { throw client.unrecognised(page) }
      let recent = page.items.filter { isOwnAndNew($0, since: first) && $0.parent == first.post.parent }
        .sorted { $0.id > $1.id }
      let matches = attempts.compactMap { attempt in
        recent.first { isMade(by: attempt, $0) }.map { ($0.id, attempt) }
      }
      return PostLookup(found: matches.last, others: recent)
    }
  }

  func addressOfPosts(like post: Post) -> String { client.address.url(of: pathOfPosts(like: post)) }

  func isOwnAndNew(_ item: ShownItem, since attempt: Draft.Attempt) -> Bool {
    item.author?.lowercased() == name.lowercased() && item.time ?? .max >= attempt.time - Self.clockSlack
  }

  func isMade(by attempt: Draft.Attempt, _ item: ShownItem) -> Bool {
    isOwnAndNew(item, since: attempt) && attempt.post.isShown(as: item)
  }

  private func pathOfPosts(like post: Post) -> String {
    (post.parent == nil ? "submitted" : "threads") + "?id=" + name
  }
}
