import Basics
import JSON
import Presentation
import Services

extension Command {
  static let undo = Command(
    name: "undo", summary: "Take back the newest change to your bookmarks, marks, mutes or watches",
    details: """
      Run it again for the change before. Changes are kept for \(Services.historyDays) days. Marks made by \
      scrolling do not count.
      """,
    options: [Option("--list", "List the changes that can be taken back, newest first"), .limit],
    examples: ["undo --list", "undo"]
  ) { context in
    try context.arguments.allowWords(0)
    guard !context.arguments.has("--list") else { return try list(context) }
    try context.arguments.forbid(["--limit"], with: "'undo' without --list")
    guard let undone = try context.services.undo() else { throw Failure("there is nothing to undo") }
    var json = undone.step.json
    json.add("dropped_notes", undone.droppedNotes.map { ["id": $0.id, "note": $0.note] as JSONObject })
    guard !context.wantsJSON else { return try context.console.print(json: json) }
    for line in undone.sentences.flatMap(\.lines) { try context.report(String(line), json: json) }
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

extension Step {
  fileprivate var json: JSONObject { ["time": time, "change": summary] }
}
