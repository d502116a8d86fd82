import Basics
import JSON

/// A string or a number, to be sent back as it came.
struct RequestId: JSONWritable {
  let written: String

  init?(_ value: JSONValue?) {
    guard let written = value?.kind == .number ? value?.scalarText : value?.string?.jsonText else {
      return nil
    }
    self.written = written
  }

  func writeJSON(to bytes: inout [UInt8]) { bytes.append(text: written) }
}

struct RPCError: Error {
  enum Code: Int {
    case parse = -32700
    case invalidRequest = -32600
    case unknownMethod = -32601
    case invalidParameters = -32602
    case unsupportedVersion = -32022
  }

  private let json: JSONObject

  init(_ code: Code, _ message: String, data: JSONObject? = nil) {
    json = ["code": code.rawValue, "message": message, "data": data]
  }

  /// Without an id, the older revisions want null in its place, and the newer ones nothing.
  func reply(to id: RequestId?, wantsNullId: Bool = false) -> JSONObject {
    ["jsonrpc": "2.0", "id": id as (any JSONWritable)? ?? (wantsNullId ? JSONNull() : nil), "error": json]
  }
}
