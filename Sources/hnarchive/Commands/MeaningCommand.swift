import Basics
import Embedding
import JSON
import Platform
import Services

private enum Action: String, CaseIterable {
  case status, enable, disable, embed
}

private let standardMinPoints = 100
/// What a title takes on one core of a small server, and in the archive.
private let cost = (seconds: 0.0045, bytes: 72)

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
    keywords: Action.names,
    options: [
      Option("--model-dir", value: "DIR", "Take model.safetensors and vocab.txt from this folder"),
      Option(
        "--min-points", value: "N",
        "Embed the stories with N points or more (default: \(standardMinPoints)); 0 for all"),
      Option("--max-time", value: "DURATION", "Stop embedding cleanly after 90s, 10m or 2h"),
    ],
    examples: ["meaning enable", "meaning enable --min-points 0", "meaning status"],
    activity: "Working"
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(1)
    let action = try Action.named(arguments.words.first ?? Action.status.rawValue, what: "action")
    if action != .enable {
      try arguments.forbid(
        ["--model-dir", "--min-points", "--max-time"], with: "'meaning \(action.rawValue)'")
    }
    switch action {
    case .enable: try enable(context)
    case .status: try printStatus(context)
    case .embed: try embedLines(context)
    case .disable:
      let wasOn = try context.services.meaningStatus() != nil
      if wasOn { try context.services.disableMeaning() }
      let kept = " The model stays in \(context.services.modelSource.folder.path), which you can delete."
      try context.report(
        wasOn ? "Removed the vectors." + kept : "Search by meaning is off already.", json: json(of: nil))
    }
  }
}

private func enable(_ context: Context) throws {
  let services = context.services
  let deadline = monotonicSeconds() + (try context.arguments.seconds("--max-time") ?? .infinity)
  let current = context.location.hasArchive ? try services.meaningStatus() : nil
  let minPoints = try context.arguments.number("--min-points") ?? current?.minPoints ?? standardMinPoints
  try Model.requireLibrary()
  let folder = context.arguments["--model-dir"]
  if let folder, !Files.isFolder(folder) {
    throw Failure("--model-dir needs a folder, and \(folder) is none")
  }
  let files = folder == nil ? services.modelSource.folder.neededFiles : ModelFile.all
  if !files.isEmpty {
    let source =
      folder.map { "Copying \(Model.name) from \($0)" }
      ?? "Downloading \(Model.name) from \(services.modelHub)"
    context.hint(
      "\(source): \(files.reduce(0) { $0 + $1.size }.asSize), into \(services.modelSource.folder.path).")
  }
  let count = try services.countToEmbed(minPoints: minPoints)
  if count > 0 { context.hint(forecast(count: count, minPoints: minPoints)) }
  for file in files { try folder.map { try services.copy(file, from: $0) } ?? services.download(file) }
  try services.enableMeaning(minPoints: minPoints)
  guard try context.catchingStopSignals({ try services.embedWaitingStories(until: deadline) }) != nil else {
    return try context.report(
      "Another hnarchive is embedding this archive's stories, and goes on with these.",
      json: json(of: try services.meaningStatus()))
  }
  try printStatus(context)
  if try services.highestId() == 0 {
    context.hint("\(context.location.path) is empty; 'hnarchive sync' fills it.")
  }
}

private func forecast(count: Int, minPoints: Int) -> String {
  let seconds = Int(Double(count) * cost.seconds / Double(CurrentProcess.usefulThreadCount))
  return "Embedding \(count.counting("story", "stories"))\(bar(minPoints)) takes "
    + "\(seconds < 10 ? "a few seconds" : "about " + seconds.asDuration) and \((count * cost.bytes).asSize). "
    + "Stop at any time; search uses what is there."
}

private func bar(_ minPoints: Int) -> String {
  minPoints > 0 ? " with \(minPoints.counting("point")) or more" : ""
}

private func printStatus(_ context: Context) throws {
  guard let status = try context.services.meaningStatus() else {
    return try context.report(
      "Search by meaning is off; 'hnarchive meaning enable' turns it on.", json: json(of: nil))
  }
  let stories = status.minPoints > 0 ? "stories" + bar(status.minPoints) : "all stories"
  let counts =
    "It has \(status.embedded.counting("vector")), and \(status.waiting.counting("story is", "stories are")) waiting."
  try context.report(
    "Search by meaning is on for \(stories), with \(status.model). \(counts)", json: json(of: status))
  if status.waiting > 0, !context.wantsJSON {
    context.hint("'hnarchive meaning enable' and each sync go on with those.")
  }
  context.warnIfModelIsUnusable()
}

private func json(of status: MeaningStatus?) -> JSONObject {
  [
    "enabled": status != nil, "model": status?.model ?? Model.name,
    "min_points": status?.minPoints as (any JSONWritable)? ?? JSONNull(),
    "embedded": status?.embedded ?? 0,
    "waiting": status?.waiting ?? 0,
  ]
}

private func embedLines(_ context: Context) throws {
  context.console.stopTicking()
  let model = try context.services.modelSource.model()
  let byteLimit = 100_000
  var lines = LineReader(STDIN_FILENO, byteLimit: byteLimit)
  for number in 1... {
    guard let line = try lines.next() else { return }
    guard case .whole(let bytes) = line else {
      throw Failure("line \(number.grouped) is longer than \(byteLimit.asSize)")
    }
    let text = String(bytes: bytes)
    let vector = try model.vectors(of: [text]).flatMap(\.numbers).map(Double.init)
    try context.console.print(
      json: ["text": text, "tokens": model.tokens(of: text), "vector": vector] as JSONObject)
    try context.console.output.flush()
  }
}

extension Context {
  /// After a sync or an import. What goes wrong here leaves the stories waiting, and fails nothing else.
  func keepUpWithMeaning(until deadline: Double = .infinity) {
    guard CurrentProcess.stopSignal == nil else { return }
    do {
      _ = try catchingStopSignals { try services.embedWaitingStories(until: deadline) }
    } catch {
      warn("new stories were not embedded for search by meaning: \(error)")
    }
  }

  func warnIfModelIsUnusable() {
    do { _ = try services.modelSource.model() } catch { warn("search goes on without meaning: \(error)") }
  }
}
