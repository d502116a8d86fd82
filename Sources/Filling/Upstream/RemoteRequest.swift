import Basics

/// A server, and the manners to keep with it.
package struct Service: Hashable, Sendable {
  /// Its presence marks requests that hold a password or a cookie. They follow no redirect.
  package struct Secrets: Hashable, Sendable {
    let cookie: String?

    package init(cookie: String?) { self.cookie = cookie }
  }

  package var name: String
  package var secrets: Secrets?
  package var concurrency: Int
  /// Seconds from the start of one request to the start of the next.
  package var spacing = 0.0
  /// Seconds before the first request, for a pace that began in an earlier run.
  package var firstDelay = 0.0
  package var attempts = 4
  /// How often in a row it may turn us away before it is given up for the run.
  package var throttleLimit = 3
  /// A cheap request that any working copy of it answers, to tell an outage from a bad item.
  package var checkURL: String?
  package var timeout: Double
  package var sizeLimit = recordSizeLimit
  package var followsRedirects = true
  /// Whether it may be at a loopback, private or link-local address.
  package var allowsPrivateAddresses = true

  package init(name: String, concurrency: Int, timeout: Double) {
    self.name = name
    self.concurrency = concurrency
    self.timeout = timeout
  }
}

package struct Reply: Sendable {
  package let status: Int
  package let body: [UInt8]
  package let contentType: String?
  /// Where a redirect that was not followed leads.
  package let redirect: String?
  package let seconds: Double
  /// Seconds that the server asked us to wait.
  package let retryAfter: Int?
  /// The header that sets the site's session cookie.
  package let memberCookie: String?
  let securityPolicy: String?
  /// Hugging Face's name for a file's contents.
  let linkedTag: String?

  package init(
    status: Int, body: [UInt8], contentType: String? = nil, redirect: String? = nil, seconds: Double = 0,
    retryAfter: Int? = nil, memberCookie: String? = nil, securityPolicy: String? = nil,
    linkedTag: String? = nil
  ) {
    self.status = status
    self.body = body
    self.contentType = contentType
    self.redirect = redirect
    self.seconds = seconds
    self.retryAfter = retryAfter
    self.memberCookie = memberCookie
    self.linkedTag = linkedTag
    self.securityPolicy = securityPolicy
  }
}

/// Why a request gave no value.
package struct RequestFailure: Error, Sendable, CustomStringConvertible {
  package enum Kind: Equatable, Sendable {
    /// Another try might work.
    case transient
    /// The server will never answer this request.
    case refused
    /// The server asks us to slow down.
    case throttled
    /// The service has been given up for this run.
    case serviceDown
  }

  package let kind: Kind
  package let description: String
  /// What a reply that was too large said that it was.
  package let contentType: String?
  /// False if it is certain that the server never saw the request.
  package var mayHaveArrived = true

  package init(_ kind: Kind, _ description: String, contentType: String? = nil) {
    self.contentType = contentType
    self.kind = kind
    self.description = description
  }

  package var isServiceDown: Bool { kind == .serviceDown }

  /// Ends the words for whatever may mean that a service no longer works as it did.
  package static let doctorsNote = "; 'hnarchive doctor --network' tells whether the service has changed"

  /// The failure that an HTTP status other than 200 stands for.
  package init(status: Int) {
    let isThrottling = [403, 429].contains(status)
    let suggestsChange = !isThrottling && status < 500
    self.init(
      isThrottling ? .throttled : .transient, "HTTP \(status)" + (suggestsChange ? Self.doctorsNote : ""))
  }

  /// For a reply that is not what was asked for.
  static func unexpected(_ what: String) -> RequestFailure { RequestFailure(.transient, what + doctorsNote) }
}

/// A GET, and how to read its reply.
package struct RemoteRequest<Value: Sendable>: Sendable {
  package let service: Service
  package let url: String
  /// Whether it goes ahead of those that are waiting.
  package var isUrgent = false
  /// Seconds, if fewer are left than the service allows.
  package var timeout: Double?
  /// Runs on the network thread. If it throws anything but a `RequestFailure`, the request is retried.
  let decode: @Sendable (Reply) throws -> Value

  package init(service: Service, url: String, decode: @escaping @Sendable (Reply) throws -> Value) {
    self.service = service
    self.url = url
    self.decode = decode
  }

  /// One try, without waiting for the service's pace.
  package func sendOnce() throws -> Value {
    try decode(try SingleTransfer(url: url, service: service).reply().get())
  }

  package var urgent: RemoteRequest {
    var copy = self
    copy.isUrgent = true
    return copy
  }
}
