import Basics
import HackerNews
import Services
import Wording

extension Command {
  static let undo = Command(
    name: "undo", summary: "Take back the newest change to your bookmarks, marks, mutes or watches",
    details: """
      Run it again for the change before. Changes are kept for \(Services.historyDays) days. Marks made by \
      scrolling do not count.
      """,
    examples: ["undo --list", "undo"]
  ) {
    Variant { context in
      guard let undone = try context.services.undo() else { throw Failure("there is nothing to undo") }
      guard !context.wantsJSON else { return try context.console.print(json: undone.json) }
      for line in undone.sentences.flatMap(\.lines) where !context.isQuiet { try context.console.print(line) }
    }
    Variant(
      chosenBy: .flag("list", "List the changes that can be taken back, newest first"),
      taking: [Signature](.limit), run: list)
  }
}

private func list(_ context: Context) throws {
  let steps = try context.services.steps()
  for step in try context.limited(steps) {
    try context.answer("\(context.calendar.dateAndTime(step.time))  \(step.summary)", json: step.json)
  }
  guard !context.wantsJSON else { return }
  if steps.isEmpty { context.hint("There is nothing to undo.") }
  for note in try context.services.undoneNotes() {
    for line in "Undone earlier, the note on \(note.id): \(note.note)".lines {
      try context.console.print(line)
    }
  }
}
