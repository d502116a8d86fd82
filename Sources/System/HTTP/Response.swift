import Basics
import Platform

package struct Response: Sendable {
  package enum Status: Int, Sendable {
    case ok = 200
    case noContent = 204
    case seeOther = 303
    case notModified = 304
    case badRequest = 400
    case unauthorized = 401
    case forbidden = 403
    case notFound = 404
    case methodNotAllowed = 405
    case lengthRequired = 411
    case contentTooLarge = 413
    case uriTooLong = 414
    case internalError = 500
    case unavailable = 503
  }

  package var status: Status
  package var headers: [String: String] = [:]
  package var body: [UInt8]
  /// In place of a body that is too large to hold.
  package var file: ScratchFile?

  package init(_ status: Status = .ok, type: String? = nil, body: [UInt8] = []) {
    self.status = status
    self.body = body
    headers["Content-Type"] = type
  }

  package init(_ status: Status, text: String) {
    self.init(status, type: "text/plain; charset=utf-8", body: Array((text + "\n").utf8))
  }

  package static func redirect(to target: String) -> Response {
    Response(.seeOther).with("Location", target)
  }

  package func with(_ header: String, _ value: String?) -> Response {
    var copy = self
    copy.headers[header] = value
    return copy
  }

  /// The response with a tag for its body, or 304 if the client has that body or the same `Last-Modified`.
  package func conditional(on request: Request) -> Response {
    let tag = "\"\(body.fingerprint)\""
    var tagged = with("ETag", tag)
    let hasTag = request.headers["if-none-match"].map { tags in
      tags.split(separator: ",").contains { [tag, "W/" + tag, "*"].contains($0.trimmed) }
    }
    let hasDate = request.headers["if-modified-since"].map { $0 == headers["Last-Modified"] }
    // The library leaves the body out, and still gives its length.
    if hasTag ?? hasDate ?? false { tagged.status = .notModified }
    return tagged
  }
}

extension [UInt8] {
  package var fingerprint: String { String(stableHash, radix: 36) }
}

/// A request that is not answered, and why. Each part of the server words it in its own format.
package struct Refusal: Error, Sendable {
  package let status: Response.Status
  package let reason: String
  /// Whether what was asked for may well exist, but is not here.
  package let isNotArchived: Bool

  package init(_ status: Response.Status, _ reason: String, isNotArchived: Bool = false) {
    self.isNotArchived = isNotArchived
    self.status = status
    self.reason = reason
  }
}
