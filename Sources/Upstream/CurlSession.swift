import Basics
import CCurl

/// Transfers that share libcurl's connections. It belongs to one thread.
final class CurlSession {
  private static let userAgent = "hnarchive/\(programVersion) (a personal Hacker News archiver)"
  private static let connectTimeout = 10.0

  private let handle: OpaquePointer

  /// Returns nil if libcurl is not installed.
  init?(connections: Int) {
    guard let handle = hn_session_open(connections) else { return nil }
    self.handle = handle
  }

  deinit { hn_session_close(handle) }

  /// Returns false if libcurl refuses the request.
  func start(_ job: Job) -> Bool {
    let service = job.service
    return job.url.withCString { url in
      Self.userAgent.withCString { userAgent in
        var request = hn_request(
          url: url, user_agent: userAgent, timeout_ms: max(1, Int(job.timeout * 1000)),
          connect_timeout_ms: Int(Self.connectTimeout * 1000),
          max_redirects: service.followsRedirects ? 5 : 0,
          size_limit: service.sizeLimit,
          allows_address: nil)
        if !service.allowsPrivateAddresses {
          request.allows_address = { PublicAddress.includes(Array(ByteView(start: $0, count: $1))) }
        }
        return hn_session_add(handle, &request, job.token)
      }
    }
  }

  /// Waits up to `seconds`, or until `wakeDescriptor` is readable, and returns the transfers that ended.
  func poll(seconds: Double, wakeDescriptor: Int32) -> [(token: Int, result: Result<Reply, RequestFailure>)] {
    hn_session_poll(handle, wakeDescriptor, Int32((seconds * 1000).rounded(.up)))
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
          retryAfter: raw.retry_after > 0 ? raw.retry_after : nil))
    case HN_TOO_LARGE:
      return .failure(RequestFailure(.refused, "the reply is too large", contentType: text(raw.content_type)))
    case HN_ADDRESS_REFUSED: return .failure(RequestFailure(.refused, "it leads to a private address"))
    default: return .failure(RequestFailure(.transient, text(raw.error) ?? "the transfer failed"))
    }
  }
}
