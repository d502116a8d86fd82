import Account
import Services

extension Command {
  static let vote = marking(.vote, summary: "Upvote a story or a comment on the site")
  static let favorite = marking(.favorite, summary: "Make a story or a comment a favourite on the site")

  private static func marking(_ mark: Member.Mark, summary: String) -> Command {
    Command(
      name: mark.rawValue, summary: summary, forms: ["ID [--undo]"],
      details:
        "It needs 'hnarchive login'. It acts once, and reads the item's page to confirm. Already done is no failure.",
      examples: ["\(mark.rawValue) 8863"], activity: "Asking the site"
    ) {
      Variant(taking: [Signature](.id, takeBack)) { context in
        let id = try context.arguments.value(of: .id)
        let isOn = !context.arguments.has(takeBack)
        let hasChanged = try Member(settings: context.settings).set(mark, on: id, to: isOn)
        try context.report(
          mark.outcome(on: id, isOn: isOn, hasChanged: hasChanged) + ".",
          json: ["id": id, mark == .vote ? "voted" : "favorite": isOn, "changed": hasChanged])
      }
    }
  }
}

private let takeBack = Parameter.flag("undo", "Take it back")

extension Member.Mark {
  func outcome(on id: Int, isOn: Bool, hasChanged: Bool) -> String {
    switch (self, isOn) {
    case (.vote, true): hasChanged ? "Upvoted \(id)" : "You had upvoted \(id) already"
    case (.vote, false): hasChanged ? "Took back your vote for \(id)" : "You had not upvoted \(id)"
    case (.favorite, true): hasChanged ? "Made \(id) a favourite" : "\(id) was a favourite already"
    case (.favorite, false): hasChanged ? "Took \(id) off your favourites" : "\(id) was not a favourite"
    }
  }
}
