import Basics
import HackerNews
import Services

extension Command {
  static let day = Command(
    name: "day", summary: "List stories by day, most points first", forms: ["[DATE]"],
    details: """
      DATE is 2024-05-01, 2024-05, 2024, today, yesterday, 3d or a range A..B. Without one, the three newest \
      archived days are listed, and without a threshold the top 30 of each.
      """,
    options: [
      Option("--min-points", value: "N", "Only stories with N points or more"),
      Option("--top", value: "N", "Only each day's N highest"),
      Option("--sort", choices: DayRequest.Order.names, "The order within a day"),
      Option("--unread", "Only unread stories"),
      Option("--front", "The UTC day's real front page, which 'sync --front' stores"), .limit, .plain,
      .format,
      .fetch,
    ],
    examples: ["day 2024-05-01 --min-points 300", "day 7d --top 10 --unread"],
    activity: "Reading"
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(1)
    try context.beginDocument(titled: "Hacker News", extraColumn: arguments.has("--front") ? "rank" : nil)
    if arguments.has("--front") { return try printFrontPages(context) }
    let days = try arguments.words.first.map(context.calendar.days)
    let request = try DayRequest(days.map { .days($0) } ?? .newest, arguments)
    try context.fetchIfAsked(.stories(request)) {
      let page = try context.services.days(request)
      try context.startPager()
      try context.present(page, printRow: try ListPrinter(context).print)
    }
  }
}

private func printFrontPages(_ context: Context) throws {
  let arguments = context.arguments
  try arguments.forbid(["--sort"], with: "--front")
  guard let date = arguments.words.first else {
    throw Failure.usage("--front needs a date, as in: hnarchive day 2024-05-01 --front")
  }
  let days = try context.services.frontPageDays(among: try context.calendar.inUTC.days(date))
  let filter = try RankingFilter(arguments)
  try context.fetchIfAsked(.frontPages(days)) {
    try context.present(try context.services.frontPages(of: days, filter: filter), printRow: context.print)
  }
}
