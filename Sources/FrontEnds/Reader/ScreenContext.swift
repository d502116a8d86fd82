import Services
import TerminalText

package struct ReaderOptions {
  package var theme: Theme
  package var isCompact = false
  /// The threshold, if the command line gave one.
  package var minPoints: Int?
  /// Whether a thread that the archive lacks is fetched when it is opened.
  package var fetchesOnOpening = false

  package init(theme: Theme) { self.theme = theme }
}

/// What all screens share.
final class ScreenContext {
  /// A question on the status line.
  struct Prompt {
    let label: String
    var editor: LineEditor
    /// Whether one key answers it: `y` accepts, and any other declines.
    var isYesOrNo = false
    let accept: (String) throws -> ScreenAction
  }

  let services: Services
  let searches: any SearchQueue
  let options: ReaderOptions
  var theme: Theme
  var size = (columns: 80, rows: 24)
  /// Shown on the status line until the next key.
  var message: String?
  var prompt: Prompt?
  var effects: [Effect] = []
  /// The item whose thread is being fetched, and whether it is to be opened then.
  var fetch: (id: Int, opens: Bool)?
  /// Whether a vote or a favourite is on its way.
  var isAskingSite = false

  init(services: Services, searches: any SearchQueue, options: ReaderOptions) {
    self.services = services
    self.searches = searches
    self.options = options
    theme = options.theme
  }

  /// The rows between the header and the status line.
  var bodyHeight: Int { max(1, size.rows - 2) }

  func theme(width: Int) -> Theme {
    var sized = theme
    sized.width = max(4, width)
    return sized
  }

  func ask(_ label: String, text: String = "", then accept: @escaping (String) throws -> ScreenAction)
    -> ScreenAction
  {
    prompt = Prompt(label: label, editor: LineEditor(text), accept: accept)
    return .stay
  }

  func confirm(_ question: String, then act: @escaping () throws -> ScreenAction) -> ScreenAction {
    prompt = Prompt(label: question + " (y/n) ", editor: LineEditor(), isYesOrNo: true) { _ in try act() }
    return .stay
  }

  func say(_ text: String) -> ScreenAction {
    message = text
    return .stay
  }
}
