/// One attempt at a request.
package struct Transfer: Sendable {
  /// Where a body goes in place of memory, and how much of it is there already.
  struct File {
    let descriptor: Int32
    let size: Int
  }

  package let token: Int
  package let service: Service
  package let url: String
  package let timeout: Double
  /// The encoded fields of a POST, for a service with `secrets`.
  var form: String?
  var file: File?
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
