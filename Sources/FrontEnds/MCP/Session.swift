import Basics
import JSON
import Platform
import Services

/// A Model Context Protocol server, with one JSON-RPC message a line. It answers one request at a time.
package struct Session {
  private static let lineLimit = 1 << 20
  private static let batchLimit = 100
  private static let querySeconds = 30.0

  private let services: Services
  /// The ids, as written, of the requests that have come and are not answered or cancelled.
  private let awaited = Locked<Set<String>>([])
  private var conversation = Conversation()

  package static var toolNames: [String] { Tool.all.map(\.name) }

  package init(services: Services) { self.services = services }

  /// Runs until the input ends.
  package mutating func run(input: Int32, output: Output) throws {
    let backlog = MessageQueue()
    _ = try Worker { [awaited] in Self.readAhead(input, into: backlog, noting: awaited) }
    while let message = backlog.receive() {
      guard let reply = reply(to: message) else { continue }
      try output.line(reply.jsonBytes)
      try output.flush()
    }
  }

  private mutating func reply(to parsed: Result<JSONValue, RPCError>) -> (any JSONWritable)? {
    switch parsed {
    case .failure(let error): return error.reply(to: nil, wantsNullId: conversation.wantsNullIds)
    case .success(let message):
      guard let batch = message.elements, !batch.isEmpty else { return reply(toOne: message) }
      let replies = batch.compactMap { reply(toOne: $0) }
      return replies.isEmpty ? nil : replies
    }
  }

  private mutating func reply(toOne message: JSONValue) -> JSONObject? {
    let id = RequestId(message["id"])
    guard let method = message["method"]?.string, message["jsonrpc"]?.string == "2.0",
      id != nil || message["id"] == nil
    else {
      let isAnswer = message["result"] != nil || message["error"] != nil
      return isAnswer
        ? nil
        : RPCError(.invalidRequest, "this is no JSON-RPC 2.0 request").reply(
          to: id, wantsNullId: conversation.wantsNullIds)
    }
    guard let id else { return nil }
    let deadline = monotonicSeconds() + Self.querySeconds
    let timed = services.with { [awaited] in
      $0.isCancelled = { monotonicSeconds() > deadline || !awaited.withLock { $0.contains(id.written) } }
    }
    let reply: JSONObject
    do {
      let result = try conversation.result(of: method, parameters: message["params"], services: timed)
      reply = ["jsonrpc": "2.0", "id": id, "result": result]
    } catch {
      reply = error.reply(to: id)
    }
    return awaited.withLock { $0.remove(id.written) } == nil ? nil : reply
  }

  /// Nil for a blank line.
  private static func parse(_ line: LineReader.Line) -> Result<JSONValue, RPCError>? {
    guard case .whole(let bytes) = line else {
      return .failure(RPCError(.invalidRequest, "a message can have up to \(lineLimit.grouped) bytes"))
    }
    guard !bytes.allSatisfy(\.isSpace) else { return nil }
    return Result { try JSONValue(parsing: bytes) }.mapError { RPCError(.parse, "\($0)") }.flatMap {
      message in
      message.elements?.count ?? 1 <= batchLimit
        ? .success(message)
        : .failure(RPCError(.invalidRequest, "a batch can have up to \(batchLimit) messages"))
    }
  }

  /// A cancellation has to be read while the request that it is about is being worked on.
  private static func readAhead(
    _ input: Int32, into backlog: MessageQueue, noting awaited: Locked<Set<String>>
  ) {
    var lines = LineReader(input, byteLimit: lineLimit)
    while let line = try? lines.next() {
      guard let message = parse(line) else { continue }
      let parts = (try? message.get()).map { $0.elements ?? [$0] } ?? []
      awaited.withLock { awaited in
        for part in parts {
          if let id = RequestId(part["id"]) { awaited.insert(id.written) }
          guard part["method"]?.string == "notifications/cancelled" else { continue }
          if let id = RequestId(part["params"]?["requestId"]) { awaited.remove(id.written) }
        }
      }
      backlog.send(message, byteCount: line.bytes.count)
    }
    backlog.close()
  }
}
