import Basics
import Platform

/// One large file, which may take any time as long as it keeps coming.
package struct Download {
  private static let longestSeconds = 86400.0

  private let url: String
  private let sizeLimit: Int
  private let stallSeconds: Double

  package init(url: String, sizeLimit: Int, stallSeconds: Double) {
    self.url = url
    self.sizeLimit = sizeLimit
    self.stallSeconds = stallSeconds
  }

  package func bytes(onProgress: (_ count: Int) -> Void) throws -> [UInt8] {
    var service = Service(name: url, concurrency: 1, timeout: Self.longestSeconds)
    service.sizeLimit = sizeLimit
    var last = (count: 0, time: monotonicSeconds())
    let result = try SingleTransfer(url: url, service: service).reply { count in
      if count > last.count { last = (count, monotonicSeconds()) }
      guard monotonicSeconds() - last.time < stallSeconds else {
        throw failure("nothing came for \(Int(stallSeconds.rounded(.up)).asDuration)")
      }
      onProgress(count)
    }
    switch result {
    case .success(let reply) where reply.status == 200: return reply.body
    case .success(let reply): throw failure("HTTP \(reply.status)")
    case .failure(let cause): throw failure(cause.description)
    }
  }

  private func failure(_ cause: String) -> Failure {
    Failure("cannot download \(url): \(cause)", kind: .tryLater)
  }
}
