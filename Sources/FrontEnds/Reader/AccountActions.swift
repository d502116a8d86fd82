import HackerNews

/// What the reader can do in the user's name. Each returns the words for the status line.
package struct AccountActions {
  package enum Mark: Equatable, Sendable {
    case vote(isOn: Bool)
    case favorite(isOn: Bool)
  }

  /// Runs on a thread of its own.
  let mark: @Sendable (Mark, _ id: Int) throws -> String
  /// Has the terminal to itself. Without a parent, it submits a story.
  let post: (_ parent: Int?) throws -> String

  package init(
    mark: @escaping @Sendable (Mark, Int) throws -> String, post: @escaping (Int?) throws -> String
  ) {
    self.mark = mark
    self.post = post
  }
}

extension ScreenContext {
  /// Handles a key that acts on the site.
  func actOnSite(_ key: Key, on item: Item) -> ScreenAction {
    let mark: AccountActions.Mark
    switch key {
    case "v", "V": mark = .vote(isOn: key == "v")
    case "+", "-": mark = .favorite(isOn: key == "+")
    case "C":
      effects.append(.post(parent: item.id))
      return .stay
    default: return .pass
    }
    guard !isAskingSite else { return say("The site has not answered the last request yet") }
    isAskingSite = true
    effects.append(.mark(mark, id: item.id))
    return say("Asking the site...")
  }
}
