import Basics
import HackerNews
import Presentation
import SearchText
import Services

extension Tool.Argument {
  fileprivate static let id = Self("id", .id, "The item's id", isRequired: true)
  fileprivate static let limit = Self(
    "limit", .number, "At most so many entries; a long answer is paged anyway")
  fileprivate static let offset = Self("offset", .number, "Skip so many entries")
  fileprivate static let noMute = Self("no_mute", .flag, "Include what the user has muted")
  fileprivate static let full = Self("full", .flag, "Give whole texts instead of excerpts")
  fileprivate static let minPoints = Self("min_points", .number, "Only stories with so many points or more")
  fileprivate static let since = Self(
    "since", .text, "From this date on: 2024-05-01, 2024-05, 2024, 3d, 2w, 6m or 1y")
  fileprivate static let until = Self("until", .text, "Up to this date")
  fileprivate static let countedScope = Self(
    "in", .choice(["stories", "comments", "all"]), "What to look in")
}

extension Tool {
  static let all: [Tool] = [search, thread, day, user, article, related, trend, bookmarks, status]

  private static let search = Tool(
    name: "search", summary: "Search the archived Hacker News stories, comments or saved articles.",
    arguments: [
      Argument(
        "query", .text,
        """
        All words must match, whole. Also: word*, "a phrase", -word, a OR b, title:WORD, by:NAME, site:github.com, \
        story:ID, thread:WORD, type:ask|show|job|poll, points:100.., comments:50.., date:2024-05, or a URL
        """),
      Argument("in", .choice(SearchRequest.Scope.names), "What to search (default: stories)"),
      Argument(
        "sort", .choice(SearchRequest.Order.names), "The order (default: popular for stories, else recent)"),
      Argument(
        "loose", .flag,
        "For what is half remembered. If the user has enabled meaning, a description in other words works too"
      ),
      Argument("exact", .flag, "Add no loose hits, and correct no spelling"),
      Argument("prefix", .flag, "Take the last word as unfinished"),
      Argument("count", .flag, "Give only the number of matches"), .minPoints, .since, .until, .full, .limit,
      .offset,
      .noMute,
    ]
  ) { arguments, services in
    let calendar = services.calendar
    var answer = try Answer(arguments, limit: 20)
    var form = try SearchForm(text: arguments["query"] ?? "", arguments, calendar: calendar)
    guard !form.isBlank else { throw Failure.usage("query is missing") }
    form.limit = answer.limit + 1
    let request = try form.request(calendar: calendar)
    guard !arguments.has("--count") else {
      let counted = try services.count(request)
      answer.head(counted.rows[0].counting("match", "matches"))
      answer.note(counted)
      return answer.text
    }
    let page = try services.searchHelpfully(request, bends: !arguments.has("--exact")).page.whole()
    answer.note(page)
    answer.add(
      page.rows.lazy.map { ItemText(calendar: calendar).entry($0, isWhole: arguments.has("--full")) })
    return answer.text
  }

  private static let thread = Tool(
    name: "thread", summary: "Read a story with its comments, or a comment with its ancestors and replies.",
    arguments: [
      .id, Argument("depth", .number, "Only replies down to this depth; 1 gives the top-level comments"),
      Argument("new", .flag, "Only comments that the user has not read"),
      Argument("dead", .flag, "Include dead comments"),
      .limit, .offset, .noMute,
    ]
  ) { arguments, services in
    var answer = try Answer(arguments)
    var request = try ThreadRequest(id: try arguments.itemId(), arguments)
    request.limit = .max
    let (page, discussion) = try services.thread(request)
    let text = ItemText(calendar: services.calendar)
    answer.head("Thread \(request.id), depth first: \(page.rows.count.counting("entry", "entries")) in all.")
    answer.note(page)
    answer.add(
      page.rows.dropFirst(answer.offset).lazy.map { text.entry($0, submitter: discussion.story?.by) })
    return answer.text
  }

  private static let day = Tool(
    name: "day", summary: "List the stories of some days, newest day first and most points first.",
    arguments: [
      Argument(
        "date", .text,
        "2024-05-01, 2024-05, 2024, today, yesterday, 3d or A..B (default: the three newest days)"),
      .minPoints, Argument("top", .number, "Only each day's so many highest"),
      Argument("sort", .choice(DayRequest.Order.names), "The order within a day"),
      Argument("unread", .flag, "Only stories that the user has not read"), .limit, .offset, .noMute,
    ]
  ) { arguments, services in
    let calendar = services.calendar
    var answer = try Answer(arguments, limit: 50)
    var request = try DayRequest(
      try arguments["date"].map { .days(try calendar.days($0)) } ?? .newest, arguments)
    request.limit = answer.offset + answer.limit + 1
    var skipsLeft = answer.offset
    try services.days(request).forEachPage { page in
      let stories = page.rows.flatMap(\.stories)
      answer.note(page)
      answer.add(stories.dropFirst(skipsLeft).lazy.map { ItemText(calendar: calendar).entry($0.item) })
      skipsLeft = max(0, skipsLeft - stories.count)
    }
    return answer.text
  }

  private static let user = Tool(
    name: "user", summary: "Give a member's profile, and their stories and comments, newest first.",
    arguments: [
      Argument("id", .text, "The member's name", isRequired: true), .countedScope, .full, .limit, .offset,
      .noMute,
    ]
  ) { arguments, services in
    let calendar = services.calendar
    var answer = try Answer(arguments, limit: 20)
    var request = try MemberRequest(name: try arguments.required("id"), arguments)
    request.limit = answer.limit + 1
    let (profile, items) = try services.member(request)
    if let profile, answer.offset == 0 {
      let facts = [
        profile.karma.map { "\($0) karma" }, profile.created.map { "joined \(calendar.day(of: $0))" },
      ]
      answer.head(ItemText.entry(heading: [profile.name] + facts, text: profile.about.map(Markup.plainLine)))
    }
    let page = try items.page.whole()
    answer.note(page)
    answer.add(
      page.rows.lazy.map { ItemText(calendar: calendar).entry($0, isWhole: arguments.has("--full")) })
    return answer.text
  }

  private static let article = Tool(
    name: "article",
    summary: "Read the saved text of the page that a story links to. An entry is a paragraph.",
    arguments: [.id, .limit, .offset]
  ) { arguments, services in
    var answer = try Answer(arguments)
    let story = try services.story(of: try services.item(try arguments.itemId()))
    let article = try services.article(of: story)
    guard article.status == .saved else { throw Failure(article.failure) }
    answer.head(
      ItemText.entry(
        heading: ["[\(story.id)] \(article.title ?? story.name(in: nil))", article.url], text: nil))
    answer.add(
      article.blocks.dropFirst(answer.offset).lazy.map {
        ItemText.indented($0.plainText).joined(separator: "\n")
      })
    return answer.text
  }

  private static let related = Tool(
    name: "related",
    summary: "List a story's other submissions, the comments that link to it, and similar stories.",
    arguments: [.id, .limit, .offset, .noMute]
  ) { arguments, services in
    var answer = try Answer(arguments, limit: 50)
    let page = try services.related(
      to: try arguments.itemId(), limitForEach: answer.offset + answer.limit + 1)
    let text = ItemText(calendar: services.calendar)
    answer.note(page)
    answer.add(
      page.rows.dropFirst(answer.offset).lazy.map { text.entry($0.hit, remark: $0.relation.rawValue) })
    return answer.text
  }

  private static let trend = Tool(
    name: "trend",
    summary: "Count how often queries match in each period, and as a share of all that was posted.",
    arguments: [
      Argument("query", .texts, "A query as for search, or a list of queries to compare", isRequired: true),
      Argument("by", .choice(PeriodLength.names), "The periods (default: by the span)"), .countedScope,
      .since, .until,
      .limit, .offset,
    ]
  ) { arguments, services in
    var answer = try Answer(arguments)
    var request = try TrendRequest(queries: arguments.all("query"), arguments, calendar: services.calendar)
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
    return answer.text
  }

  private static let bookmarks = Tool(
    name: "bookmarks", summary: "List the user's bookmarks with their tags and notes, newest first.",
    arguments: [
      Argument("query", .text, "As for search; it also looks in notes, and takes tag:NAME"), .limit, .offset,
    ]
  ) { arguments, services in
    let calendar = services.calendar
    var answer = try Answer(arguments, limit: 50)
    let query = try Query(parsing: arguments["query"] ?? "", calendar: calendar)
    let page = try services.bookmarks(matching: query, limit: answer.offset + answer.limit + 1)
    answer.head(try services.bookmarkCount(matching: query).counting("bookmark") + ".")
    answer.note(page)
    answer.add(
      page.rows.dropFirst(answer.offset).lazy.map { saved in
        let bookmark = saved.bookmark
        let remarks = [
          "saved \(calendar.day(of: bookmark.created))",
          bookmark.tags.joined(separator: ", ").nonEmpty.map { "tags: \($0)" },
          bookmark.note.map { "note: \($0)" },
        ]
        let excerpt = saved.entry.item.isComment ? Highlighter(Query()).snippet(of: saved.entry.item) : nil
        return ItemText(calendar: calendar).entry(
          saved.entry.item, story: saved.story, remarks: remarks, text: excerpt)
      })
    return answer.text
  }

  private static let status = Tool(
    name: "status", summary: "Say what the archive holds, so that an empty result can be judged.",
    arguments: [
      Argument("date", .text, "Give the coverage of each UTC day of this date or range instead"), .limit,
      .offset,
    ]
  ) { arguments, services in
    var answer = try Answer(arguments)
    guard let days = try arguments["date"].map(services.calendar.inUTC.days) else {
      let status = try services.status()
      return (status.facts(calendar: services.calendar) + status.coverageFacts).map { "\($0): \($1)" }.joined(
        separator: "\n")
    }
    let last = days.upperBound.advanced(by: -answer.offset)
    if let rest = ClosedRange(from: days.lowerBound, through: last) {
      let rows = try services.status(of: rest, limit: answer.limit + 1).rows
      answer.add(
        rows.map { "\($0.day) | \($0.level.rawValue) | \($0.stories) stories | \($0.comments) comments" })
    }
    return answer.text
  }
}
