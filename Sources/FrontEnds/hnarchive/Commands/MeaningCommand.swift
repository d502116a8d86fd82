import Basics
import Platform
import Services

extension Command {
  static let meaning = Command(
    name: "meaning", summary: "Turn search by meaning on or off",
    forms: ["enable [--model-dir DIR] [--min-points N]", "[status]", "disable", "embed"],
    details: """
      With it, loose searches and similar stories also find titles that share no word with the query. Enabling \
      downloads a small model once, and embeds the stories' titles on this machine. That can be stopped at any moment; \
      sync and import go on with it, and keep up from then on. 'embed' prints the tokens and the vector of each line of \
      standard input, as JSON.
      """,
    examples: ["meaning enable", "meaning enable --min-points 0", "meaning status"],
    activity: "Working"
  ) {
    Variant(action: "status", run: printStatus)
    Variant(action: "enable", MeaningRequest.self, run: enable)
    Variant(action: "disable") { context in
      let kept = " The model stays in \(context.services.modelFolder), which you can delete."
      let text =
        try context.services.disableMeaning()
        ? "Removed the vectors." + kept : "Search by meaning is off already."
      try context.report(text, json: MeaningStatus?.none.json)
    }
    Variant(action: "embed", run: embedLines)
  }
}

private func enable(_ request: MeaningRequest, _ context: Context) throws {
  let services = context.services
  let hadTurn = try services.enableMeaning(request) { forecast in
    let time = forecast.seconds < 10 ? "a few seconds" : "about " + forecast.seconds.asDuration
    context.hint(
      "Embedding \(forecast.storyCount.counting("story", "stories"))\(bar(forecast.minPoints)) takes \(time) and "
        + "\(forecast.bytes.asSize). Stop at any time; search uses what is there.")
  }
  guard hadTurn else {
    return try context.report(
      "Another hnarchive is embedding this archive's stories, and goes on with these.",
      json: try services.meaningStatus().json)
  }
  try printStatus(context)
  if try services.highestId() == 0 {
    context.hint("\(services.archivePath) is empty; 'hnarchive sync' fills it.")
  }
}

private func bar(_ minPoints: Int) -> String {
  minPoints > 0 ? " with \(minPoints.counting("point")) or more" : ""
}

private func printStatus(_ context: Context) throws {
  let known = try context.services.meaningStatus()
  guard let status = known else {
    return try context.report(
      "Search by meaning is off; 'hnarchive meaning enable' turns it on.", json: known.json)
  }
  let stories = status.minPoints > 0 ? "stories" + bar(status.minPoints) : "all stories"
  let counts =
    "It has \(status.embedded.counting("vector")), and \(status.waiting.counting("story is", "stories are")) waiting."
  try context.report(
    "Search by meaning is on for \(stories), with \(status.model). \(counts)", json: known.json)
  if status.waiting > 0, !context.wantsJSON {
    context.hint("'hnarchive meaning enable' and each sync go on with those.")
  }
  do { try context.services.loadModel() } catch { context.warn("search goes on without meaning: \(error)") }
}

private func embedLines(_ context: Context) throws {
  context.console.stopTicking()
  try context.services.loadModel()
  let byteLimit = 100_000
  var lines = LineReader(STDIN_FILENO, byteLimit: byteLimit)
  for number in 1... {
    guard let line = try lines.next() else { return }
    guard case .whole(let bytes) = line else {
      throw Failure("line \(number.grouped) is longer than \(byteLimit.asSize)")
    }
    try context.console.print(json: try context.services.embedding(of: String(bytes: bytes)))
    try context.console.output.flush()
  }
}
