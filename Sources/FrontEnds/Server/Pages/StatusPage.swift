import Basics
import Documents
import HackerNews
import Services

extension Visit {
  /// The calendar shows the year of the parameter `date`, or else the last one with anything in it.
  func statusPage() throws -> View {
    let status = try services.status()
    let held = status.days.filter { $0.key != .none }.values.joined()
    let heldYears = Dictionary(grouping: held) { $0.parts.year }.mapValues(\.count)
    let asked = try read(StatusRequest.self).days?.upperBound
    let year = asked?.parts.year ?? heldYears.keys.max() ?? calendar.today.parts.year
    let years = (Array(heldYears.keys) + [year, calendar.today.parts.year]).uniqued.sorted().map {
      (String($0), address.with(.date, String($0)), $0 == year)
    }
    let legend = CoverageLevel.allCases.reversed().map { level -> HTML in
      let count = (status.days[level]?.count ?? 0).counting("day")
      return #"<li class="\#(level.rawValue)"><i></i>\#(status.label(of: level)) <span>\#(count)</span></li>"#
    }
    let facts = [("Size", status.bytes.asSize)] + status.facts(calendar: calendar)
    let months = try self.months(of: year, status: status)
    let content: HTML = """
      <h1>Status</h1><dl class="table">\(facts.map { "<dt>\($0)</dt><dd>\($1)</dd>" as HTML })</dl>
      <h2>Coverage <span>by UTC day</span></h2><ul class="legend">\(legend)</ul>\(HTML.tabs("Years", years))\
      <div class="year">\(months)</div>
      """
    return View(title: "Status", section: .status, content: content)
  }

  private func months(of year: Int, status: Status) throws -> [HTML] {
    guard let first = Day(year: year, month: 1, day: 1) else { return [] }
    let days = try services.status(of: PeriodLength.year.period(containing: first)).whole().rows.reversed()
    let weekdays = "MTWTFSS".map { letter -> HTML in #"<b aria-hidden="true">\#(String(letter))</b>"# }
    return Dictionary(grouping: days) { $0.day.parts.month }.sorted { $0.key < $1.key }.map { month, days in
      let week = PeriodLength.week.period(containing: days[0].day)
      let blanks = [HTML](
        repeating: "<span></span>", count: max(0, week.lowerBound.distance(to: days[0].day)))
      return """
        <section><h3>\(Day.monthNames[month - 1])</h3><div class="month">\(weekdays)\(blanks)\(days.map { cell($0, status: status) })</div></section>
        """
    }
  }

  private func cell(_ row: DayStatus, status: Status) -> HTML {
    let date = row.day.parts.day
    guard calendar.siteDays?.contains(row.day) == true || row.level != .none else {
      return "<span>\(date)</span>"
    }
    let counts = "\(row.stories.counting("story", "stories")), \(row.comments.counting("comment"))"
    let label = "\(row.day.inWords): \(status.label(of: row.level)). \(counts)"
    return
      #"<a class="\#(row.level.rawValue)" href="/day/\#(row.day.description)" title="\#(label)" aria-label="\#(label)">\#(date)<i></i></a>"#
  }
}
