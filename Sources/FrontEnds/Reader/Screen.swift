import Basics
import TerminalText

/// What a screen wants done after a key.
enum ScreenAction {
  case stay
  /// The key is not the screen's, so it may be one that works everywhere.
  case pass
  case push(any Screen)
  case back
  /// The mutes have changed, so every screen loads its rows again.
  case reloadAll
}

/// What a screen shows, between the edges of the terminal and above the status line.
struct ScreenContent {
  var header: Line
  /// Shown at the right of the header, if there is room.
  var detail = Line()
  var body: [Line]
  /// The main keys, most useful first, for the status line.
  var hints: [(key: String, meaning: String)]
  /// The column of a cursor in the header.
  var cursor: Int?
}

/// One of the reader's views. None touches the terminal.
protocol Screen: AnyObject {
  func handle(_ key: Key) throws -> ScreenAction
  func content() throws -> ScreenContent
  /// Called once the last content has reached the terminal.
  func didShow() throws
  /// Called after another screen, or a question, may have changed marks.
  func refreshMarks() throws
  /// Loads its rows again, and stays as near as it can to where it was.
  func reload() throws
}

/// A screen whose rows open as threads.
protocol ThreadList: Screen {
  /// Selects the next or the previous row and opens it; nil if there is none.
  func openNeighbour(forward: Bool) throws -> ScreenAction?
}

extension Screen {
  func didShow() throws {}
  func refreshMarks() throws {}
  func reload() throws {}
}

/// The whole terminal's content.
package struct Frame: Equatable {
  package var lines: [Line]
  package var cursorRow: Int?
  package var cursorColumn = 0
}

/// What only the reader's loop can do.
package enum Effect: Equatable {
  case browse(String)
  case copy(String)
  case suspend
  case redraw
  /// Its end is reported through `Navigator.finishFetch`.
  case fetchThread(around: Int)
  /// Its end is reported through `Navigator.finishMark`.
  case mark(AccountActions.Mark, id: Int)
  /// Its end is reported through `Navigator.finishPost`.
  case post(parent: Int?)
}
