import Archive
import HackerNews
import Reader
import SearchText
import Services
import Support
import TerminalText

/// The reader without a terminal. Searches are answered only when a test says so.
final class TestReader: SearchQueue {
  let archive: TestArchive
  private(set) var effects: [Effect] = []
  private var navigator: Navigator?
  private var size = (columns: 80, rows: 24)
  private var requests: [ParsedSearch] = []
  private var answered = 0

  init(_ items: [Item], columns: Int = 80, rows: Int = 24, isCompact: Bool = false) throws {
    archive = try TestArchive(items)
    size = (columns, rows)
    try restart(isCompact: isCompact)
  }

  func restart(at start: Navigator.Start = .lists, isCompact: Bool = false, fetchesOnOpening: Bool = false)
    throws
  {
    var options = ReaderOptions(theme: Theme(calendar: archive.calendar))
    (options.theme.isStyled, options.isCompact) = (true, isCompact)
    options.fetchesOnOpening = fetchesOnOpening
    navigator = try Navigator(start, services: archive.services, searches: self, options: options)
    resize(columns: size.columns, rows: size.rows)
  }

  var isFinished: Bool { navigator?.isFinished ?? true }

  /// Draws the screen, as the terminal would after each key.
  @discardableResult func show() -> [Line] {
    defer { navigator?.didShow() }
    return navigator?.frame().lines ?? []
  }

  var text: String { show().map(\.text).joined(separator: "\n") }

  /// The first line of what is selected.
  var selection: String { show().map(\.text).first { $0.hasPrefix("›") || $0.hasPrefix("┃") } ?? "" }

  func resize(columns: Int, rows: Int) {
    size = (columns, rows)
    navigator?.resize(columns: columns, rows: rows)
    show()
  }

  func press(_ keys: Key...) {
    for key in keys where !isFinished {
      effects += navigator?.handle(key) ?? []
      show()
    }
  }

  func type(_ text: String) { for scalar in text.unicodeScalars { press(Key(typed: scalar)) } }

  func submit(_ request: ParsedSearch) -> Int {
    requests.append(request)
    return requests.count
  }

  func cancel() {}

  /// Answers the newest request, or one that is `behind` it.
  func answer(behind: Int = 0, typingPauses: Bool = true) throws {
    let ticket = requests.count - behind
    guard ticket > answered else { return }
    answered = ticket
    try archive.services.answer(requests[ticket - 1], ticket: ticket, typingPauses: { typingPauses }) {
      effects += navigator?.receive($0) ?? []
    }
  }

  func finishFetch(of id: Int, failure: String? = nil) { navigator?.finishFetch(of: id, failure: failure) }

  func readIds(among ids: ClosedRange<Int>) throws -> [Int] {
    try archive.reader.entries(ids).filter(\.isRead).map(\.item.id)
  }
}
