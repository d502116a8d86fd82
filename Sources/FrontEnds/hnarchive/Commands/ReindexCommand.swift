import Services

extension Command {
  static let reindex = Command(
    name: "reindex", summary: "Bring the search index up to this release",
    details: """
      After an upgrade, each sync does some of this with the time that it has left. Searches go on answering \
      meanwhile. It can be stopped at any moment, and the next run goes on from there.
      """,
    examples: ["reindex", "reindex --max-time 10m"],
    activity: "Opening the archive"
  ) {
    Variant(taking: [Signature](.maxTime)) { context in
      let isDone = try context.services.reindex(maxSeconds: try context.arguments[.maxTime])
      try context.report(
        isDone ? "The search index is up to date." : "Stopped early; the next run goes on from here.",
        json: ["stopped_early": !isDone])
    }
  }
}
