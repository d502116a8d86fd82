import JSON
import Platform

/// The messages that have been read ahead. Many may wait, but only a few large ones.
struct MessageQueue: Sendable {
  typealias Message = Result<JSONValue, RPCError>

  private static let largeByteCount = 8192

  private let messages = Channel<(message: Message, isLarge: Bool)>(capacity: 1000)
  private let placesOfLarge = Channel<Void>(capacity: 4)

  func send(_ message: Message, byteCount: Int) {
    let isLarge = byteCount > Self.largeByteCount
    if isLarge { placesOfLarge.send(()) }
    messages.send((message, isLarge))
  }

  func receive() -> Message? {
    guard let (message, isLarge) = messages.receive() else { return nil }
    if isLarge { _ = placesOfLarge.receive() }
    return message
  }

  func close() { messages.close() }
}
