import Basics
import CCurl
import Platform

/// Transfers that share libcurl's connections. It belongs to one thread.
final class CurlSession: Transport {
  private static let userAgent = "hnarchive/\(programVersion) (a personal Hacker News archiver)"
  private static let connectTimeout = 10.0

  /// nil if libcurl is not installed.
  private let handle: OpaquePointer?
  private let wakeDescriptor: Int32

  /// A byte on `wakeDescriptor` ends a `poll` early.
  init(connections: Int, wakeDescriptor: Int32) {
    // The curl program reads these variables, in this order, but the library does not.
    let environment = CurrentProcess.environment
    let certificates = environment["CURL_CA_BUNDLE"]?.nonEmpty ?? environment["SSL_CERT_FILE"]
    handle = hn_session_open(connections, certificates ?? "")
    self.wakeDescriptor = wakeDescriptor
  }

  deinit { if let handle { hn_session_close(handle) } }

  var now: Double { monotonicSeconds() }

  var receivedCount: Int { handle.map(hn_session_received) ?? 0 }

  func start(_ transfer: Transfer) -> RequestFailure? {
    guard let handle else {
      return RequestFailure(
        .serviceDown, "libcurl 7.66 or later is needed to fetch anything; install libcurl4")
    }
    return add(transfer, to: handle) ? nil : RequestFailure(.refused, "libcurl refused the request")
  }

  private func add(_ transfer: Transfer, to handle: OpaquePointer) -> Bool {
    let service = transfer.service
    let cookie: String = service.secrets?.cookie ?? ""
    let texts = [transfer.url, Self.userAgent, cookie, transfer.form ?? ""].map { (text: String) in
      strdup(text)
    }
    defer { for text in texts { free(text) } }
    var request = hn_request(
      url: texts[0], user_agent: texts[1], timeout_ms: max(1, Int(transfer.timeout * 1000)),
      connect_timeout_ms: Int(Self.connectTimeout * 1000), max_redirects: service.followsRedirects ? 5 : 0,
      size_limit: service.sizeLimit, allows_address: nil, is_private: service.secrets != nil,
      cookie: texts[2], form: texts[3], file: transfer.file?.descriptor ?? -1,
      file_size: transfer.file?.size ?? 0)
    if !service.allowsPrivateAddresses {
      request.allows_address = { PublicAddress.includes(Array(ByteView(start: $0, count: $1))) }
    }
    return hn_session_add(handle, &request, transfer.token)
  }

  func poll(seconds: Double) -> [(token: Int, result: Result<Reply, RequestFailure>)] {
    guard let handle else {
      pause(seconds: seconds)
      return []
    }
    hn_session_poll(handle, wakeDescriptor, Int32((seconds * 1000).rounded(.up)))
    var drained: UInt64 = 0
    while read(wakeDescriptor, &drained, MemoryLayout<UInt64>.size) > 0 {}
    var ended: [(token: Int, result: Result<Reply, RequestFailure>)] = []
    var raw = hn_reply()
    while hn_session_next(handle, &raw) { ended.append((raw.token, Self.result(of: raw))) }
    return ended
  }

  private static func result(of raw: hn_reply) -> Result<Reply, RequestFailure> {
    func text(_ pointer: UnsafePointer<CChar>?) -> String? { pointer.map { String(cString: $0) } }
    switch raw.outcome {
    case HN_DONE:
      return .success(
        Reply(
          status: raw.status, body: Array(ByteView(start: raw.body, count: raw.body_count)),
          contentType: text(raw.content_type), redirect: text(raw.redirect_url), seconds: raw.seconds,
          retryAfter: raw.retry_after > 0 ? raw.retry_after : nil, memberCookie: text(raw.member_cookie),
          securityPolicy: text(raw.security_policy), linkedTag: text(raw.linked_tag)))
    case HN_TOO_LARGE:
      return .failure(RequestFailure(.refused, "the reply is too large", contentType: text(raw.content_type)))
    case HN_ADDRESS_REFUSED: return .failure(RequestFailure(.refused, "it leads to a private address"))
    case HN_NOT_WRITTEN: return .failure(RequestFailure(.refused, text(raw.error) ?? "it cannot be written"))
    default:
      var failure = RequestFailure(.transient, text(raw.error) ?? "the transfer failed")
      failure.mayHaveArrived = raw.was_sent
      return .failure(failure)
    }
  }
}

/// Whether libcurl is there, and new enough.
package var canUseNetwork: Bool {
  guard let session = hn_session_open(1, "") else { return false }
  hn_session_close(session)
  return true
}
