import HackerNews
import Services

extension Command {
  static let catchup = Command(
    name: "catchup", summary: "List the unread stories with enough points, however long you were away",
    details: """
      Lists replies to the username setting, then unread stories by day since the first sync's first day, then bookmarked \
      threads that have grown, then what your watches have found. A story that crosses the bar late still appears. A digest with nothing to \
      tell is empty, so cron sends no mail.
      """,
    examples: ["catchup", "catchup --min-points 300 --format html --mark-read"],
    activity: "Reading"
  ) {
    Variant(CatchupRequest.self, and: [Signature](markRead), formats: .documents) { request, context in
      var receipt = CatchupReceipt()
      let page = try context.services.catchup(request)
      try context.printResults(titled: "Hacker News catch-up", extraColumn: "section", mayBeEmpty: true) {
        receipt = try print(page, context)
      }
      // Nothing is marked unless it was written.
      if context.arguments.has(markRead) { try context.services.markRead(receipt) }
    }
  }
}

private let markRead = Parameter.flag(
  "mark_read", "Mark what is listed as read, and watches' matches as reported")

private func print(_ first: Page<CatchupSection>, _ context: Context) throws -> CatchupReceipt {
  var receipt = CatchupReceipt()
  let printer = try ListPrinter(context)
  func print(_ section: CatchupSection) throws {
    try printer.print(section: section)
    receipt.add(section)
  }
  guard context.document != nil else {
    try context.startPager()
    try context.present(first, printRow: print)
    return receipt
  }
  var notices: [Notice] = []
  try first.forEachPage { page in
    try page.rows.forEach(print)
    notices += page.notices
    if context.console.isTerminal { context.noteMuted(page.mutedCount) }
  }
  // An empty digest says nothing, or cron would send a mail.
  if receipt.count > 0 { try end(digestWith: notices, context) }
  return receipt
}

/// A digest goes to a mailer, so it says itself what it lacks, where its format has room for that.
private func end(digestWith notices: [Notice], _ context: Context) throws {
  guard context.format != .csv else { return context.tell(notices) }
  try context.document?.text(notices.map { .plain($0.text) })
  context.tell(notices.filter { $0 == .mayHaveMore(nextOffset: nil) })
}
