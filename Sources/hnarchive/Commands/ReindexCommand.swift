import Archive
import Basics
import Platform
import Services

extension Command {
  static let reindex = Command(
    name: "reindex", summary: "Bring the search index up to this release",
    details: """
      After an upgrade, each sync does some of this with the time that it has left. Searches go on answering \
      meanwhile. It can be stopped at any moment, and the next run goes on from there.
      """,
    options: [Option("--max-time", value: "DURATION", "Stop cleanly after 90s, 10m or 2h")],
    examples: ["reindex", "reindex --max-time 10m"],
    activity: "Opening the archive"
  ) { context in
    try context.arguments.allowWords(0)
    let deadline = monotonicSeconds() + (try context.arguments.seconds("--max-time") ?? .infinity)
    try context.location.requireArchive()
    let writer = try context.services.writer(for: .longSync, waits: true, until: deadline, defersIndex: true)
    CurrentProcess.catchStopSignals()
    let isDone = try writer.upgradeIndex {
      CurrentProcess.stopSignal != nil || monotonicSeconds() >= deadline
    }
    try context.report(
      isDone ? "The search index is up to date." : "Stopped early; the next run goes on from here.",
      json: ["stopped_early": !isDone])
  }
}
