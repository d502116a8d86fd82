import Basics
import Platform

package struct Request: Sendable {
  package typealias Fields = [(name: String, value: String)]

  package let method: String
  /// The path and query, as they were sent.
  package let target: String
  /// The path's parts between slashes, decoded.
  package let segments: [String]
  package let query: Fields
  /// By names in lower case.
  package let headers: [String: String]
  package let body: [UInt8]
  /// The address that the request came from, in numbers.
  package let client: String
  let socket: Int32

  package init(
    _ method: String, _ target: String, headers: [String: String] = [:], body: [UInt8] = [],
    client: String = "127.0.0.1", socket: Int32 = -1
  ) {
    self.method = method
    self.target = target
    self.headers = headers
    self.body = body
    self.client = client
    self.socket = socket
    let parts = target.cut(at: "?")
    segments = (parts?.before ?? target).utf8.split { $0 == "/" }.map { String(bytes: $0).percentDecoded() }
    query = Self.fields(in: Array((parts?.after ?? "").utf8))
  }

  package var isRead: Bool { method == "GET" || method == "HEAD" }

  package var isFromThisMachine: Bool {
    Authority(host: client, port: nil).isLoopback
      || client == Authority(of: socket, { getsockname($0, $1, $2) })?.host
  }

  /// What a form has posted.
  package var form: Fields { Self.fields(in: body) }

  /// Whether the client has closed its side of the connection, or has dropped it.
  package var isAbandoned: Bool {
    var byte: UInt8 = 0
    let count = recv(socket, &byte, 1, Int32(MSG_PEEK | MSG_DONTWAIT))
    return count == 0 || (count < 0 && errno == ECONNRESET)
  }

  package func cookie(named name: String) -> String? {
    headers["cookie"]?.split(separator: ";").lazy.compactMap { $0.trimmed.removingPrefix(name + "=") }.first
  }

  private static func fields(in encoded: [UInt8]) -> Fields {
    func decoded(_ bytes: ArraySlice<UInt8>) -> String {
      String(bytes: bytes.map { $0 == "+" ? UInt8(ascii: " ") : $0 }).percentDecoded()
    }
    return encoded.split { $0 == "&" }.map { field in
      let name = field.prefix { $0 != "=" }
      return (decoded(name), decoded(field.dropFirst(name.count + 1)))
    }
  }
}
