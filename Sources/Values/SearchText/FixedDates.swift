import Basics
import HackerNews

extension Query {
  /// The text with each `date:` that starts on a relative day, such as `today..`, starting on that day for good.
  package static func fixingStartDates(in text: String, calendar: LocalCalendar) -> String {
    let words = QueryWord.spreadingFilters(over: QueryWord.split(text)).map(\.source)
    let fixed = words.map { word in
      let opening = word.prefix { $0 == "(" }
      let filter = word.dropFirst(opening.count)
      guard filter.lowercased().hasPrefix("date:") else { return word }
      let value = filter.dropFirst("date:".count).prefix { $0 != ")" }
      return "\(opening)date:\(calendar.fixingStart(of: String(value)))\(word[value.endIndex...])"
    }
    return fixed == words ? text : fixed.joined(separator: " ")
  }
}
