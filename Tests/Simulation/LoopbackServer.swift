import Basics
import Platform
import Upstream

/// The least HTTP server that libcurl can talk to: one request a connection, on a free port of 127.0.0.1.
final class LoopbackServer {
  let origin: String
  private let listener: Int32

  init() throws {
    #if canImport(Darwin)
      let listener = socket(AF_INET, SOCK_STREAM, 0)
    #else
      let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
    #endif
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_addr.s_addr = inet_addr("127.0.0.1")
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isListening = withUnsafeMutablePointer(to: &address) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        bind(listener, $0, size) == 0 && listen(listener, 1024) == 0 && getsockname(listener, $0, &size) == 0
      }
    }
    guard isListening else { throw Failure.system("cannot listen on loopback") }
    self.listener = listener
    origin = "http://127.0.0.1:\(UInt16(bigEndian: address.sin_port))"
  }

  deinit { close(listener) }

  /// Answers a request, if one comes within a millisecond.
  func answerOne(_ reply: (_ target: String) -> Reply) {
    guard Self.isReadable(listener, withinMilliseconds: 1), case let client = accept(listener, nil, nil),
      client >= 0
    else { return }
    defer { close(client) }
    var head = [UInt8](repeating: 0, count: 4096)
    guard Self.isReadable(client, withinMilliseconds: 200), read(client, &head, head.count) > 0,
      let target = String(bytes: head).split(separator: " ")[safe: 1]
    else { return }
    let answer = reply(String(target))
    let retryAfter = answer.retryAfter.map { "Retry-After: \($0)\r\n" } ?? ""
    let header =
      "HTTP/1.1 \(answer.status) -\r\nConnection: close\r\n\(retryAfter)Content-Length: \(answer.body.count)\r\n\r\n"
    let message = Array(header.utf8) + answer.body
    _ = write(client, message, message.count)
  }

  private static func isReadable(_ descriptor: Int32, withinMilliseconds timeout: Int32) -> Bool {
    var wanted = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    return poll(&wanted, 1, timeout) > 0
  }
}
