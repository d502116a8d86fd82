import Basics
import CMicroHTTP
import Platform

/// Answers HTTP, with a thread for each connection.
package final class HTTPServer: Sendable {
  package static let targetLimit = 16 << 10
  package static let bodyLimit = 1 << 20
  private static let mostConnections = 256
  /// For the archive's connections, and for temporary files.
  private static let reservedDescriptors = 160
  package static let idleSeconds = 30

  private let answer: @Sendable (Request) -> Response
  private let connectionLimit: Int
  private let connections: Locked<Connections>

  package init(answer: @escaping @Sendable (Request) -> Response) {
    self.answer = answer
    // The library holds up to twice the limit, and each connection may have a file as its reply.
    let descriptors = CurrentProcess.allowOpenFiles(Self.reservedDescriptors + 3 * Self.mostConnections)
    connectionLimit = ((descriptors - Self.reservedDescriptors) / 3).clamped(to: 8...Self.mostConnections)
    connections = Locked(Connections(limit: connectionLimit))
  }

  package static func requireLibrary() throws(Failure) {
    guard hn_server_library_is_there() else {
      throw Failure(
        "serve needs libmicrohttpd; install the package libmicrohttpd12 on Debian or Ubuntu, else libmicrohttpd"
      )
    }
  }

  /// Serves until `body` returns, and then waits for the answers that are being worked on.
  package func run(on listener: Listener, during body: () throws -> Void) throws {
    let options = hn_server_options(
      // The library stops accepting at its own limit, which leaves room to close or refuse connections here.
      socket: listener.socket, connection_limit: UInt32(2 * connectionLimit),
      idle_seconds: UInt32(Self.idleSeconds), head_limit: 4 * Self.targetLimit, body_limit: Self.bodyLimit,
      context: Unmanaged.passUnretained(self).toOpaque(),
      answer: { context, exchange, request in HTTPServer.from(context)?.take(request, in: exchange) },
      note_connection: { context, socket, isOpen in
        HTTPServer.from(context)?.connections.withLock { isOpen ? $0.opened(socket) : $0.closed(socket) }
      })
    guard let running = hn_server_start(options) else { throw Failure.system("cannot start the server") }
    defer { withExtendedLifetime(self) { hn_server_stop(running) } }
    try body()
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> HTTPServer? {
    context.map { Unmanaged<HTTPServer>.fromOpaque($0).takeUnretainedValue() }
  }

  private func take(_ raw: hn_server_request, in exchange: OpaquePointer?) {
    let response = response(to: raw, in: exchange)
    let headers = response.headers.map { "\($0)\0\($1)\0" }.joined()
    let status = UInt32(response.status.rawValue)
    guard let file = response.file else {
      return hn_server_respond(exchange, status, headers, response.body, response.body.count)
    }
    withExtendedLifetime(file) {
      hn_server_respond_with_file(exchange, status, headers, file.descriptor, file.size)
    }
  }

  private func response(to raw: hn_server_request, in exchange: OpaquePointer?) -> Response {
    if strlen(raw.target) > Self.targetLimit {
      return Response(.uriTooLong, text: "The address is longer than \(Self.targetLimit.grouped) bytes.")
    }
    if raw.body_state == HN_BODY_TOO_LARGE {
      return Response(.contentTooLarge, text: "The body is longer than \(Self.bodyLimit.grouped) bytes.")
    }
    if raw.body_state == HN_BODY_UNSIZED {
      return Response(.lengthRequired, text: "A body needs a Content-Length.")
    }
    guard connections.withLock({ $0.beginAnswer(on: raw.socket) }) else {
      return Response(.unavailable, text: "All \(connectionLimit) connections are in use; try again.")
        .with("Retry-After", "1").with("Connection", "close")
    }
    defer { connections.withLock { $0.endAnswer(on: raw.socket) } }
    return answer(
      Request(
        String(cString: raw.method), String(cString: raw.target), headers: Self.headers(in: exchange),
        body: Array(ByteView(start: raw.body, count: raw.body_count)),
        client: Authority(of: raw.socket, { getpeername($0, $1, $2) })?.host ?? "", socket: raw.socket))
  }

  private static func headers(in exchange: OpaquePointer?) -> [String: String] {
    var headers: [String: String] = [:]
    withUnsafeMutablePointer(to: &headers) { pointer in
      hn_server_visit_headers(exchange, pointer) { context, name, value in
        guard let headers = context?.assumingMemoryBound(to: [String: String].self), let name, let value
        else {
          return
        }
        let key = String(cString: name).lowercased()
        let earlier = headers.pointee[key].map { $0 + (key == "cookie" ? "; " : ", ") }
        headers.pointee[key] = (earlier ?? "") + String(cString: value)
      }
    }
    return headers
  }
}
