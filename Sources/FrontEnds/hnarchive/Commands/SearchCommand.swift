import Basics
import Platform
import SearchText
import Services

extension Command {
  static let search = Command(
    name: "search", summary: "Search titles, story texts and comments",
    forms: ["QUERY...", "-i [QUERY]", "--stdin"],
    details: """
      All words must match, whole and in any case. Also: \(QueryGuide.summary). \
      A minus excludes a filter too. If there are few hits, loose ones follow, except in JSON. \
      A link to an item puts that item first.
      """,
    examples: [
      "search rust async", "search '\"type system\"' by:pg --in comments",
      "search --loose nypd parking tickets", "search --loose --in comments dropbox ftp svn",
      "search site:github.com points:500.. date:2024",
    ], activity: "Searching"
  ) {
    Variant(SearchRequest.self, without: [Signature](.count), formats: .documents, run: listHits)
    Variant(
      chosenBy: .count, SearchRequest.self,
      without: [Signature](.count, .limit, .offset, .searchOrder, .full), formats: [.json], run: count)
    Variant(
      chosenBy: .interactive, SearchRequest.self, and: [Signature](.readerFetch),
      without: [Signature](.count, .limit, .offset, .removed, .loose, .exact, .full)
    ) { try $1.searchInReader($0) }
    Variant(
      chosenBy: .flag("stdin", "Answer one unfinished query a line with one line of JSON"),
      SearchRequest.self,
      and: [Signature](.plain), without: [Signature](.count, .full), run: answerKeystrokes)
  }
}

private func parsed(_ request: SearchRequest, _ context: Context) throws -> ParsedSearch {
  if request.stage == .finished, request.isBlank { throw Mistake.missing(Parameter.query.signature) }
  return try request.parsed(in: context.calendar)
}

private func listHits(_ request: SearchRequest, _ context: Context) throws {
  let search = try parsed(request, context)
  let services = context.services
  try context.printResults(titled: "Search: " + request.text) {
    // A document does not say that its query was respelled, and CSV has no heading for loose hits.
    try context.present(
      context.format == nil
        ? services.searchHelpfully(search, bends: !request.isExact) : services.search(search))
  }
}

private func count(_ request: SearchRequest, _ context: Context) throws {
  let counted = try context.services.count(try parsed(request, context))
  let count = counted.rows[0]
  try context.printResults { try context.answer(String(count), json: ["count": count]) }
  context.tell(about: counted)
}

/// Words on the command line apply to every query that is read.
private func answerKeystrokes(_ given: SearchRequest, _ context: Context) throws {
  let services = context.services
  _ = try given.parsed(in: context.calendar)
  try services.prepareForSearching()
  context.console.stopTicking()
  var arguments = context.arguments
  // A character has up to four bytes, so the start of a longer line is refused as any long query is.
  var lines = LineReader(STDIN_FILENO, byteLimit: 4 * (Query.characterLimit + 1))
  while let line = try lines.next() {
    // The time zone and the day may have changed, and with them the command line's dates.
    let calendar = services.calendar
    arguments.calendar = calendar
    var request = try SearchRequest(arguments)
    request.standing = try Query(parsing: given.text, calendar: calendar)
    request.text = String(bytes: line.bytes)
    request.stage = .typing
    do {
      let hits = try services.search(request.parsed(in: calendar)).page.whole()
      try context.console.print(
        json: hits.json(query: request.text, calendar: calendar, isPlain: context.isPlain))
      context.tell(hits.notices.filter(\.concernsEveryKeystroke))
    } catch  where services.classify(error).kind == .invalidRequest {
      try context.console.print(
        json: Page<Hit>.json(query: request.text, error: services.classify(error).description))
    }
    try context.console.output.flush()
  }
}

extension Notice {
  fileprivate var concernsEveryKeystroke: Bool {
    switch self {
    case .mayHaveMore, .thinCoverage(days: nil, _, _, _): true
    default: false
    }
  }
}
