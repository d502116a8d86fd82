import Basics
import HackerNews
import Interchange
import Services

extension Command {
  static let catchup = Command(
    name: "catchup", summary: "List everything unread above your bar, however long you were away",
    details: """
      Lists unread stories by day since the first sync's first day, then bookmarked threads that have grown, then \
      replies to the username setting. A story that crosses the bar late still appears. A digest with nothing to \
      tell is empty, so cron sends no mail.
      """,
    options: [
      Option("--min-points", value: "N", "The bar (default: the min_points setting, else 100)"),
      Option("--since", value: "DATE", "Only from this day on"),
      Option("--mark-read", "Mark what is listed as read"),
      Option("--format", choices: Digest.names, "Print a digest"), .limit,
    ],
    examples: ["catchup", "catchup --min-points 300 --format html --mark-read"],
    activity: "Reading"
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(0)
    let digest: Digest? = try arguments.choice("--format")
    if digest != nil { try arguments.forbid(["--json"], with: "--format") }
    var request = CatchupRequest(minPoints: try arguments.number("--min-points"))
    request.since = try arguments["--since"].map(context.calendar.days)?.lowerBound
    request.limit = try arguments.limit()
    let page = try context.services.catchup(request)
    let receipt = try digest.map { try print(page, as: $0, context) } ?? print(page, context)
    guard arguments.has("--mark-read") else { return }
    // Nothing is marked unless it was written.
    try context.console.output.flush()
    try context.services.markRead(receipt)
  }
}

private func print(_ page: Page<CatchupSection>, _ context: Context) throws -> CatchupReceipt {
  var receipt = CatchupReceipt()
  let printer = try ListPrinter(context)
  try context.startPager()
  try context.present(page) { section in
    try printer.print(section: section)
    receipt.add(section)
  }
  return receipt
}

/// A digest gets no notices, because anything on standard error would make cron send a mail of its own.
private func print(_ first: Page<CatchupSection>, as digest: Digest, _ context: Context) throws
  -> CatchupReceipt
{
  var receipt = CatchupReceipt()
  try first.forEachPage { page in
    for section in page.rows {
      let opening = receipt.count == 0 ? digest.opening : []
      for line in opening + digest.lines(of: section) { try context.console.output.line(line) }
      receipt.add(section)
    }
    if context.console.isTerminal { context.noteMuted(page.mutedCount) }
  }
  return receipt
}
