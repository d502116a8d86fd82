import Basics
import HackerNews

/// The `name:value` and `name>value` parts of a query.
enum QueryFilter {
  private static let examples = [
    "by": "by:pg", "author": "author:pg", "site": "site:github.com", "story": "story:8863",
    "type": "type:ask", "date": "date:2024-05", "is": "is:unread", "tag": "tag:rust",
    "points": "points:100.. or points:100..500", "comments": "comments:50.. or comments:..9",
    "title": "title:rust", "thread": "thread:\"who is hiring\"",
  ]

  static func isName(_ name: String) -> Bool { examples[name.lowercased()] != nil }

  /// Returns nil if `word` is text rather than a filter. With `isPrefix`, the last word of a value may go on.
  static func parse(_ word: String, isPrefix: Bool, calendar: LocalCalendar) throws(Failure) -> Query.Term? {
    let name = String(bytes: word.utf8.prefix(while: \.isLetter)).lowercased()
    let rest = String(bytes: word.utf8.dropFirst(name.utf8.count))
    let isNumeric = name == "points" || name == "comments"
    guard let example = examples[name], let sign = rest.utf8.first, !rest.hasPrefix("::"),
      sign == ":" || (isNumeric && "<=>".utf8.contains(sign))
    else { return nil }
    let value = rest.removingPrefix(":") ?? rest
    // "Thread: how we moved" is the start of a title.
    if value.isEmpty, word.first?.isUppercase == true { return nil }
    do throws(Failure) {
      guard !value.isEmpty else { throw .usage("it needs a value, as in \(example)") }
      if name == "title" || name == "thread" {
        guard let phrase = Phrase(value, isPrefix: isPrefix) else {
          throw .usage("it needs a word, as in \(example)")
        }
        return Query.Term(name == "title" ? .title(phrase) : .thread(phrase))
      }
      guard isNumeric else { return try term(name, value: value, calendar: calendar) }
      guard let range = numbers(value) else { throw .usage("write it as \(example)") }
      return Query.Term(name == "points" ? .points(range) : .comments(range))
    } catch {
      throw .usage("bad filter '\(word)': \(error)")
    }
  }

  private static func term(_ name: String, value: String, calendar: LocalCalendar) throws(Failure)
    -> Query.Term
  {
    switch name {
    case "site":
      let place = value.removingSuffix("/*") ?? value
      guard let address = WebAddress(place) ?? WebAddress("https://" + place.drop { $0 == "." || $0 == "*" })
      else {
        throw .usage("'\(value)' is not a site")
      }
      guard !address.path.hasSuffix("*") else {
        throw .usage("a path goes by whole segments, without '*'")
      }
      return Query.Term(.site(SitePath(address)))
    case "story": return Query.Term(.story(try Item.id(from: value)))
    case "type": return Query.Term(.type(try .named(value, what: "type")))
    case "date": return Query.Term(.time(calendar.times(of: try calendar.days(value))))
    case "tag": return Query.Term(.tag(value.lowercased()))
    case "is":
      switch try Query.State.named(value, what: "state") {
      case .read: return Query.Term(.read)
      case .unread: return Query.Term(.read, isNegated: true)
      case .bookmarked: return Query.Term(.bookmarked)
      case .dead: return Query.Term(.dead)
      case .toplevel: return Query.Term(.topLevel)
      }
    default: return Query.Term(.author(value))
    }
  }

  /// Reads ">=100", "100", "100.." and "100..500".
  private static func numbers(_ text: String) -> ClosedRange<Int>? {
    func number(_ text: some StringProtocol) -> Int? { text.wholeNumber.map { min($0, Int(Int32.max) + 1) } }
    if let (low, high) = text.cut(at: ".."), !low.isEmpty || !high.isEmpty {
      guard let low = low.isEmpty ? .min : number(low), let high = high.isEmpty ? .max : number(high) else {
        return nil
      }
      return ClosedRange(from: low, through: high)
    }
    let sign = text.prefix { "<=>".contains($0) }
    guard let value = number(text.dropFirst(sign.count)) else { return nil }
    switch sign {
    case "", "=": return value...value
    case "<": return Int.min...(value - 1)
    case "<=": return Int.min...value
    case ">": return (value + 1)...Int.max
    case ">=": return value...Int.max
    default: return nil
    }
  }
}
