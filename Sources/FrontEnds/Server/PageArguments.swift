import Basics
import Documents
import HTTP
import HackerNews
import Services
import Wording

// The parameters that only pages have.
extension Parameter<String> {
  /// Where a list goes on.
  static let after = text("after")
  /// Where a form leads back to.
  static let back = text("back")
  static let token = text("token")
}

extension Parameter<Format> {
  static let trendFormat = choice("format", among: Trend.formats)
}

extension Arguments {
  init(page fields: Request.Fields, calendar: LocalCalendar) {
    let query = Parameter.query.signature
    self.init(
      fields.map { $0.name == Voice.page.spelling(of: query) ? (query.name, $0.value) : $0 },
      calendar: calendar)
  }
}

extension Visit {
  /// The most rows that a page lists, where the user can ask for more.
  static let longestList = 5000

  /// The parameters that choose what some page lists. Other names, such as a tracker's, mean nothing to any.
  private static let choosing = [
    DayRequest.signatures, SearchRequest.signatures, ThreadRequest.signatures, TrendRequest.signatures,
  ].joined().filter { $0.place == .option && $0.name != Parameter.full.signature.name }

  /// Reads an operation's parameters from the page's query. `others` are those that the page has besides.
  func read<Asked: ServiceRequest>(_ type: Asked.Type, and others: [Signature] = []) throws -> Asked {
    let taken = Asked.signatures + others
    if let stray = Self.choosing.first(where: { given in
      arguments.has(given) && !taken.contains { $0.name == given.name }
    }) {
      throw Mistake.notTaken(stray.name, by: "this page", whichTakes: taken.filter { $0.place == .option })
    }
    return try Asked(arguments)
  }

  /// The limit, where an answer is held whole.
  func pageLength(default standard: Int, atMost most: Int = longestList) throws -> Int {
    let asked = try arguments[.limit] ?? standard
    guard asked <= most || asked == .max else {
      throw Mistake.tooHigh(Parameter.limit.signature, most: most, asked: asked)
    }
    return min(asked, most)
  }

  /// For a parameter that is a part of the page's path.
  func taking(_ text: String?, for parameter: Signature) -> Visit {
    var copy = self
    copy.arguments.texts[parameter.name] = text.map { [$0] }
    return copy
  }

  /// What is wrong with the request, for a page that can say so beside its form. Any other error is thrown again.
  func mistake(in error: any Error) throws -> HTML {
    let cause = services.classify(error)
    guard cause.kind == .invalidRequest else { throw error }
    return .notice("\(cause.text(in: .page).asSentence)")
  }
}
