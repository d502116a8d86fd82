/// One attempt at a request.
package struct Transfer: Sendable {
  package let token: Int
  package let service: Service
  package let url: String
  package let timeout: Double
  /// The encoded fields of a POST, for a service with `secrets`.
  var form: String?
}

/// What carries requests to servers, and the clock that their time-outs and pauses go by.
package protocol Transport: AnyObject {
  /// Seconds on a clock that never jumps.
  var now: Double { get }
  /// Returns why the transfer cannot be made, if it cannot.
  func start(_ transfer: Transfer) -> RequestFailure?
  /// Waits up to `seconds`, and returns the transfers that ended.
  func poll(seconds: Double) -> [(token: Int, result: Result<Reply, RequestFailure>)]
}
