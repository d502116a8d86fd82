import Basics
import Documents
import HackerNews
import Services

extension Visit {
  /// A page takes whole days until it has so many stories.
  private static let storiesPerPage = 60

  /// Without a date, the newest days. The days before follow either way, unless the date is a range.
  func daysPage(date: String?) throws -> View {
    var visit = taking(date, for: Parameter.date.signature)
    if date != nil, arguments.has(FrontPagesRequest.chosenBy) { return try visit.frontPages() }
    var asked = try visit.read(DayRequest.self, and: [Signature](.until))
    if asked.minPoints == nil, asked.top == nil {
      asked.applyDefaults(
        of: services.settings, lastChosenPoints: request.cookie(named: "min_points")?.wholeNumber)
      // The page's links say what was settled, so that its later days go by the same.
      visit.address = address.with(.top, asked.top.map(String.init)).with(
        .minPoints, asked.minPoints.map(String.init))
    }
    if date == nil { asked.span = .endless(from: try arguments[.until]) }
    return try visit.listing(asked, titled: date)
  }

  private func listing(_ request: DayRequest, titled date: String?) throws -> View {
    let named = request.namedDays
    var page = try services.days(request)
    while page.rows.reduce(0, { $0 + $1.stories.count }) < Self.storiesPerPage, try page.takeNext() {}
    if page.rows.isEmpty, try services.highestId() == 0 { return welcomePage() }
    let shown = page.rows.last.flatMap { ClosedRange(from: $0.day, through: page.rows[0].day) }
    if page.next != nil, let shown {
      let spokenFor = shown.lowerBound...(named?.upperBound ?? shown.upperBound)
      let bars = page.rows.map {
        $0.stories.count == request.top ? $0.stories.map(\.item.points).min() ?? 0 : 0
      }
      page.notices += try services.notices(
        about: spokenFor, minPoints: max(request.minPoints ?? 0, bars.min() ?? 0))
    }
    let firstDay = page.rows.first?.day ?? named?.upperBound
    let title = named.map { $0.count == 1 ? $0.lowerBound.inWords : date ?? "" } ?? "Days"
    let picker = try datePicker(at: firstDay)
    let earlier = try earlierLink(after: page, named: named)
    let along = takeAlong(
      page.rows.flatMap(\.stories).map(\.item.id), titled: "Hacker News, \(shown?.spelled ?? "")")
    let content: HTML = """
      <h1 class="unseen">\(title)</h1>
      <div class="bar">\(thresholdTabs(for: request))\(picker)\(along)</div>
      <div id="list">\(notices(of: page))\(page.rows.map(section))\
      \(limitHint(for: page))\(earlier)</div>
      """
    return View(title: title, section: .days, feed: address.at("/day.atom").without(.until), content: content)
  }

  private func thresholdTabs(for request: DayRequest) -> HTML {
    let plain = address.without(.minPoints, .top)
    let thresholds = (DayRequest.thresholds + [request.minPoints ?? 0]).uniqued.sorted().map { points in
      (
        points == 0 ? "All" : "\(points)+", plain.with(.minPoints, String(points)),
        request.top == nil && request.minPoints ?? 0 == points
      )
    }
    let top = request.top.flatMap { $0 == .max ? nil : $0 } ?? DayRequest.standardTop
    return .tabs("Points", [("Top \(top)", plain.with(.top, String(top)), request.top == top)] + thresholds)
  }

  private func datePicker(at day: Day?) throws -> HTML {
    let kept = address.without(.until)
    let neighbours = try day.map { try services.neighbours(of: $0...$0) }
    func step(_ sign: HTML, _ label: String, to day: Day?) -> HTML {
      guard let day else { return #"<span class="step" aria-hidden="true">\#(sign)</span>"# }
      return
        #"<a class="step" href="\#(kept.at("/day/\(day)"))" aria-label="\#(label)" title="\#(label)">\#(sign)</a>"#
    }
    return """
      <button type="button" class="opens-picker" popovertarget="picker">Date</button>\
      <form id="picker" class="picker" action="/day" popover>\(step("‹", "The day before", to: neighbours?.earlier))\
      <input type="date" name="date" value="\(day?.description ?? "")" min="\(Day.launch.description)" required \
      aria-label="Go to a day" data-key="d">\(kept.fields.map(HTML.hidden))<button>Go</button>\
      \(step("›", "The day after", to: neighbours?.later))</form>
      """
  }

  private func section(of listed: DayOfStories) -> HTML {
    var rows = RowWriter(self)
    rows.showsDates = false
    let whole = address.without(.top, .until).at("/day/\(listed.day)").with(.minPoints, "0")
    return """
      <section class="day"><header>\(heading(for: listed.day))\(markButton(for: listed))</header>\
      \(rows.list(listed.stories))\
      \(if: listed.isCut, #"<p class="aside">\#(HTML.link("All stories of this day", to: whole))</p>"#)</section>
      """
  }

  func markButton(for listed: DayOfStories) -> HTML {
    let ids = listed.stories.map(\.item.id).fieldValue
    let isRead = listed.stories.allSatisfy(\.isRead)
    return button(
      isRead ? "Mark unread" : "Mark read", to: isRead ? "/unread" : "/read", key: "D", ["id": ids])
  }

  func heading(for day: Day) -> HTML {
    let name = [0: "Today", 1: "Yesterday"][day.distance(to: calendar.today)] ?? day.weekday
    return "<h2>\(name) <span>\(day.inWords)</span></h2>"
  }

  private func earlierLink(after page: Page<DayOfStories>, named: ClosedRange<Day>?) throws -> HTML? {
    guard !arguments.has(.limit) else { return nil }
    let oldest = page.next == nil ? named?.lowerBound : page.rows.last?.day
    guard let oldest, let earlier = try services.neighbours(of: oldest...oldest).earlier else { return nil }
    guard let named, named.count > 1 else {
      return .more("Earlier days", at: address.at("/").with(.until, earlier.description))
    }
    let rest = ClosedRange(from: named.lowerBound, through: earlier)
    // Spelled as a range, even one day does not go on to those before it.
    return rest.map {
      .more("Earlier days", at: address.at("/day/\($0.lowerBound)..\(oldest.advanced(by: -1))"))
    }
  }
}
