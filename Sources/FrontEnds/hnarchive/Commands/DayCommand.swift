import Services

extension Command {
  static let day = Command(
    name: "day", summary: "List stories by day, most points first", forms: ["[DATE]"],
    details: """
      DATE is 2024-05-01, 2024-05, 2024, today, yesterday, 3d or a range A..B. Without one, the three newest \
      archived days are listed, and without a threshold the top 30 of each.
      """,
    examples: [
      "day 2024-05-01 --min-points 300", "day 7d --top 10 --unread", "day 2024-05-01 --front",
      "day yesterday --top 20 --with-comments --output yesterday.epub",
    ],
    advice: [
      "--since": "give the days as a range: hnarchive day VALUE..",
      "--until": "give the days as a range: hnarchive day ..VALUE",
      "--from": "give the days as a range: hnarchive day VALUE..DATE", "--day": "write: hnarchive day VALUE",
      "--date": "write: hnarchive day VALUE",
    ], activity: "Reading"
  ) {
    Variant(DayRequest.self, and: [Signature](.fetch), formats: .documents) { request, context in
      try context.fetchIfAsked(.stories(request)) {
        let page = try context.services.days(request)
        try context.printResults(titled: "Hacker News", of: request.namedDays, hasComments: false) {
          try context.startPager()
          try context.present(page, printRow: try ListPrinter(context).print)
        }
      }
    }
    Variant(
      chosenBy: FrontPagesRequest.chosenBy, FrontPagesRequest.self, and: [Signature](.fetch),
      formats: .documents
    ) { request, context in
      try context.fetchIfAsked(.frontPages(request.days)) {
        let page = try context.services.frontPages(request)
        try context.printResults(
          titled: "Hacker News", of: request.days, extraColumn: "rank", hasComments: false
        ) {
          try context.present(page, printRow: context.print)
        }
      }
    }
  }
}
