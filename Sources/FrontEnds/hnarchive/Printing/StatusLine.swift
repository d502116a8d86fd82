import Basics
import Platform
import TerminalText

/// Standard error: messages, and on a terminal a last line that shows how far the work is. Any thread may use it.
final class StatusLine: Sendable {
  private struct State {
    /// What is being done, and since when. `firstDone` is how far it was then.
    var phase = (name: "Working", start: monotonicSeconds(), firstDone: 0)
    var text: String?
    var lastDrawn: Double?
    var isTicking = false
  }

  /// Work that ends sooner than this shows nothing.
  private static let patience = 1.0

  private let isTerminal = isatty(STDERR_FILENO) == 1
  private let start = monotonicSeconds()
  private let state = Locked(State())

  /// From now on the line shows that time passes, even if the work says nothing.
  func startTicking(as name: String) {
    guard isTerminal else { return }
    state.withLock { state in
      state.phase.name = name
      state.isTicking = true
    }
    // Without the thread there is only no progress to see.
    _ = try? Worker { [self] in
      repeat { pause(seconds: 0.5) } while state.withLock(tick)
    }
  }

  func stopTicking() {
    state.withLock { state in
      if state.isTicking { clear(&state) }
      state.isTicking = false
    }
  }

  func show(_ progress: WorkProgress) {
    guard isTerminal else { return }
    let now = monotonicSeconds()
    state.withLock { state in
      if progress.phase != state.phase.name { state.phase = (progress.phase, now, progress.done) }
      let rate = Double(progress.done - state.phase.firstDone) / (now - state.phase.start)
      state.text = progress.done > 0 ? progress.text(rate: now - state.phase.start > 0.5 ? rate : nil) : nil
      if now - start >= Self.patience { draw(&state) }
    }
  }

  /// Shows a text of the caller's own at once.
  func show(text: @autoclosure () -> String) {
    guard isTerminal else { return }
    state.withLock { state in
      state.text = text()
      draw(&state)
    }
  }

  func clear() { state.withLock { clear(&$0) } }

  func say(_ text: String) {
    state.withLock { state in
      clear(&state)
      Self.write(text.printable + "\n")
    }
  }

  /// A failure to write to standard error has nowhere to be reported.
  static func write(_ text: String) {
    let errors = Output(descriptor: STDERR_FILENO, name: "standard error")
    try? errors.write(text.utf8)
    try? errors.flush()
  }

  private func tick(_ state: inout State) -> Bool {
    if state.isTicking, monotonicSeconds() - start >= Self.patience { draw(&state) }
    return state.isTicking
  }

  /// No more than ten times a second.
  private func draw(_ state: inout State) {
    let now = monotonicSeconds()
    guard now - (state.lastDrawn ?? 0) >= 0.1 else { return }
    state.lastDrawn = now
    let text = state.text ?? "\(state.phase.name): \(Int(now - state.phase.start).asDuration)"
    let columns = Output(descriptor: STDERR_FILENO, name: "standard error").columns ?? 80
    Self.write("\r" + Line(text).split(at: columns - 1).head.text + "\u{1B}[K")
  }

  private func clear(_ state: inout State) {
    if state.lastDrawn != nil { Self.write("\r\u{1B}[K") }
    state.lastDrawn = nil
    state.text = nil
  }
}

extension WorkProgress {
  private static let barLength = 10

  /// "[###-------] New items: 12,000 of 40,000 items, 950 a second, 29 seconds left". `rate` is per second.
  func text(rate: Double?) -> String {
    var text = "\(phase): \(done.grouped)"
    if let total, total >= max(1, done) {
      let filled = done * Self.barLength / total
      let bar = String(repeating: "#", count: filled) + String(repeating: "-", count: Self.barLength - filled)
      text = "[\(bar)] \(text) of \(total.grouped)"
    }
    text += " \(unit)"
    guard let rate, rate > 0 else { return text }
    let speed = rate >= 1 ? ", \(Int(rate).grouped) a second" : ", \(Int(rate * 60)) a minute"
    guard let total, total > done else { return text + speed }
    let left = ", \(Int(Double(total - done) / rate).asDuration) left"
    return (text + speed + left).count < 80 ? text + speed + left : text + left
  }
}
