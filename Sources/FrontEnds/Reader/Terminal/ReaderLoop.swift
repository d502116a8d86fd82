import Basics
import HackerNews
import Platform
import Services
import TerminalText

/// Joins the navigator to the terminal and the search thread.
package enum ReaderLoop {
  /// A search that answers within this is drawn together with its key, without an empty list in between.
  private static let searchPatience = 0.05

  package static func run(
    _ start: Navigator.Start, services: Services, options: ReaderOptions, account: AccountActions
  ) throws {
    let environment = services.settings.environment
    let inbox = try Inbox()
    let searches = try SearchThread(services: services, inbox: inbox)
    defer { searches.stop() }
    let navigator = try Navigator(start, services: services, searches: searches, options: options)
    CurrentProcess.catchStopSignals()
    let terminal = try Terminal(accent: options.theme.accent, isUnicode: options.theme.glyphs == .unicode)
    defer { terminal.close() }

    func perform(_ effects: [Effect]) {
      for effect in effects {
        do {
          switch effect {
          case .fetchThread(let id): try inbox.fetchThread(around: id, with: services)
          case .mark(let mark, let id): try inbox.mark(mark, on: id, with: account)
          case .post(let parent):
            navigator.finishPost(saying: try terminal.lending { try account.post(parent) })
          case .browse(let url): try terminal.lending { try Browser.open(url, environment: environment) }
          case .copy(let text): try Clipboard.copy(text)
          case .suspend: terminal.suspend()
          case .redraw: terminal.redraw()
          }
        } catch {
          navigator.report(error)
        }
      }
    }

    var drawDeadline = monotonicSeconds() + searchPatience
    var waitingKey: Key?
    repeat {
      navigator.setCalendar(services.calendar)
      // One key for each frame: what a held key scrolls past has then really been on screen.
      let key = waitingKey ?? terminal.nextKey()
      let size = terminal.size
      navigator.resize(columns: size.columns, rows: size.rows)
      if let key {
        let wasSearching = navigator.isSearching
        perform(navigator.handle(key))
        if !wasSearching { drawDeadline = monotonicSeconds() + searchPatience }
      }
      for message in inbox.takeAll() {
        switch message {
        case .answer(let answer): perform(navigator.receive(answer))
        case .fetched(let id, let failure): navigator.finishFetch(of: id, failure: failure)
        case .marked(let outcome): navigator.finishMark(saying: outcome)
        }
      }
      guard !navigator.isFinished else { return }
      let patience = navigator.isSearching ? drawDeadline - monotonicSeconds() : 0
      if patience <= 0 {
        terminal.show(navigator.frame())
        navigator.didShow()
      }
      waitingKey = terminal.nextKey()
      let isResized = terminal.size != size
      let idleSeconds = patience > 0 ? patience : 1
      let seconds = waitingKey != nil || isResized ? 0 : idleSeconds
      guard terminal.wait(seconds: seconds, orFor: inbox.wakeDescriptor) else { return }
    } while CurrentProcess.stopSignal == nil
  }
}
