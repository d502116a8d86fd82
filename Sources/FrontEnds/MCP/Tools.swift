import Basics
import HackerNews
import SearchText
import Services
import Wording

extension Tool {
  static let all: [Tool] = [
    search, answers, thread, day, user, article, related, trend, top, bookmarks, status,
  ]

  private static let search = Tool(
    "search", SearchRequest.self, "Search the archived Hacker News stories, comments or saved articles.",
    pageLength: 20
  ) { request, answer, services in
    guard !request.isBlank else { throw Mistake.missing(Parameter.query.signature) }
    (request.offset, request.limit) = (answer.offset, answer.limit + 1)
    let search = try request.parsed(in: services.calendar)
    guard answer.arguments.has(.count) else {
      return try answer.add(try services.searchHelpfully(search, bends: !request.isExact))
    }
    let counted = try services.count(search)
    answer.head(counted.rows[0].counting("match", "matches"))
    answer.note(counted)
  }

  private static let answers = Tool(
    "answers", AnswersRequest.self,
    "Find what people have said that helps with a question: the best comments in full, each with its author, date, "
      + "thread and link to cite. Use it for advice, experience and opinions.", pageLength: 20
  ) { request, answer, services in
    (request.search.offset, request.search.limit) = (answer.offset, answer.limit + 1)
    try answer.add(try services.answers(request), isWhole: true)
  }

  private static let thread = Tool(
    "thread", ThreadRequest.self,
    "Read a story with its comments, or a comment with its ancestors and replies."
  ) { request, answer, services in
    let (page, discussion) = try services.thread(request)
    answer.head("Thread \(request.id), depth first: \(page.rows.count.counting("entry", "entries")) in all.")
    let focusDepth = page.rows.first { $0.entry.item.id == request.id }?.depth ?? 0
    answer.add(page) { [items = answer.items, isOutline = request.isOutline] in
      items.entry($0, submitter: discussion.story?.by, isFolded: isOutline && $0.depth > focusDepth)
    }
  }

  private static let day = Tool(
    "day", DayRequest.self, "List the stories of some days, newest day first and most points first.",
    pageLength: 50
  ) { request, answer, services in
    request.limit = answer.reach
    var skipsLeft = answer.offset
    try services.days(request).forEachPage { page in
      let stories = page.rows.flatMap(\.stories)
      answer.note(page)
      answer.add(stories.dropFirst(skipsLeft).lazy.map { [items = answer.items] in items.entry($0.item) })
      skipsLeft = max(0, skipsLeft - stories.count)
    }
  }

  private static let user = Tool(
    "user", MemberRequest.self, "Give a member's profile, and their stories and comments, newest first.",
    pageLength: 20
  ) { request, answer, services in
    (request.offset, request.limit) = (answer.offset, answer.limit + 1)
    let (profile, items) = try services.member(request)
    if let profile, answer.offset == 0 {
      let facts = [
        profile.karma.map { "\($0) karma" },
        profile.created.map { "joined \(services.calendar.day(of: $0))" },
      ]
      answer.head(ItemText.entry(heading: [profile.name] + facts, text: profile.about.map(Markup.plainLine)))
    }
    try answer.add(items)
  }

  private static let article = Tool(
    "article", ArticleRequest.self,
    "Read the saved text of the page that a story links to. An entry is a paragraph."
  ) { request, answer, services in
    let (story, article) = try services.article(request)
    guard article.status == .saved else { throw Failure(article.failure) }
    answer.head(
      ItemText.entry(
        heading: ["[\(story.id)] \(article.title ?? story.name(in: nil))", article.url], text: nil))
    answer.add(
      article.blocks.dropFirst(answer.offset).lazy.map {
        ItemText.indented($0.plainText).joined(separator: "\n")
      })
  }

  private static let related = Tool(
    "related", RelatedRequest.self,
    "List a story's other submissions, the comments that link to it, and similar stories.", pageLength: 50
  ) { request, answer, services in
    request.limit = answer.reach
    answer.add(try services.related(request).page) { [items = answer.items] in
      items.entry($0.hit, remark: $0.relation.rawValue)
    }
  }

  private static let trend = Tool(
    "trend", TrendRequest.self,
    "Count how often queries match in each period, and as a share of all that was posted."
  ) { request, answer, services in
    request.namesPeaks = true
    let trend = try services.trend(request)
    for series in trend.series {
      let story = series.peakStory.map { "[\($0.id)] \($0.name(in: nil))" }
      let peak = series.peak.map { "highest share in \(trend.periods[$0].name)" } ?? "no matches"
      let higher = series.higherThinPeriod.map {
        "\(trend.periods[$0].name) is higher in what is archived of it"
      }
      answer.head(ItemText.entry(heading: [series.query, peak, story, higher], text: nil))
    }
    answer.note(trend.notices)
    answer.add(
      trend.periods.indices.dropFirst(answer.offset).lazy.map { place in
        let period = trend.periods[place]
        let counts = trend.series.map {
          "\($0.query): \($0.counts[place]) (\(($0.shares[place] * 100).fixed(2))%)"
        }
        let total = "of \(period.total) \(trend.noun)" + (period.isThin ? ", not wholly archived" : "")
        return ItemText.entry(heading: [period.name] + counts + [total], text: nil)
      })
  }

  private static let top = Tool(
    "top", TopRequest.self, "List the commonest sites, authors or links among a query's matches.",
    pageLength: 30
  ) { request, answer, services in
    request.limit = answer.reach
    let (page, scope) = try services.top(request)
    answer.add(page) { row in
      ItemText.entry(
        heading: [
          row.name, row.count.counting("match", "matches"),
          scope == .comments ? nil : row.points.counting("point"),
        ], text: nil)
    }
  }

  private static let bookmarks = Tool(
    "bookmarks", BookmarksRequest.self, "List the user's bookmarks with their tags and notes, newest first.",
    pageLength: 50
  ) { request, answer, services in
    request.limit = answer.reach
    let page = try services.bookmarks(request)
    answer.head(try services.bookmarkCount(matching: request.query).counting("bookmark") + ".")
    answer.add(page) { [items = answer.items] saved in
      let bookmark = saved.bookmark
      let remarks = [
        "saved \(items.calendar.day(of: bookmark.created))",
        bookmark.tags.joined(separator: ", ").nonEmpty.map { "tags: \($0)" },
        bookmark.note.map { "note: \($0)" },
      ]
      let excerpt = saved.entry.item.isComment ? Highlighter(Query()).snippet(of: saved.entry.item) : nil
      return items.entry(saved.entry.item, story: saved.story, remarks: remarks, text: excerpt)
    }
  }

  private static let status = Tool(
    "status", StatusRequest.self, "Say what the archive holds, so that an empty result can be judged."
  ) { request, answer, services in
    guard let days = request.days else {
      let status = try services.status()
      for (label, value) in status.facts(calendar: services.calendar) + status.coverageFacts {
        answer.head("\(label): \(value)")
      }
      return
    }
    guard let rest = ClosedRange(from: days.lowerBound, through: days.upperBound.advanced(by: -answer.offset))
    else { return }
    let rows = try services.status(of: rest, limit: answer.limit + 1).rows
    answer.add(
      rows.map { "\($0.day) | \($0.level.rawValue) | \($0.stories) stories | \($0.comments) comments" })
  }
}
