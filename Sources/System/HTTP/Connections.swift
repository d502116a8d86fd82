import Platform

/// Keeps the number of connections within a limit, at the cost of the idle ones.
struct Connections: Sendable {
  let limit: Int
  /// When each connection that is not being answered was last of use.
  private var idleSince: [Int32: Double] = [:]
  private var busy: Set<Int32> = []

  init(limit: Int) { self.limit = limit }

  mutating func opened(_ socket: Int32) {
    if idleSince.count + busy.count >= limit, let oldest = idleSince.min(by: { $0.value < $1.value })?.key {
      idleSince[oldest] = nil
      shutdown(oldest, Int32(SHUT_RDWR))
    }
    idleSince[socket] = monotonicSeconds()
  }

  mutating func closed(_ socket: Int32) { idleSince[socket] = nil }

  /// Returns false if as many as the limit are being answered already.
  mutating func beginAnswer(on socket: Int32) -> Bool {
    guard busy.count < limit else { return false }
    idleSince[socket] = nil
    busy.insert(socket)
    return true
  }

  mutating func endAnswer(on socket: Int32) {
    busy.remove(socket)
    idleSince[socket] = monotonicSeconds()
  }
}
