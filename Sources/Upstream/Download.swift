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
    let pipe = try makeWakePipe()
    defer { for end in [pipe.readingEnd, pipe.writingEnd] { close(end) } }
    let session = CurlSession(connections: 1, wakeDescriptor: pipe.readingEnd)
    var service = Service(name: url, concurrency: 1, timeout: Self.longestSeconds)
    service.sizeLimit = sizeLimit
    if let refusal = session.start(Transfer(token: 0, service: service, url: url, timeout: service.timeout)) {
      throw Failure(refusal.description)
    }
    var last = (count: 0, time: session.now)
    while session.now - last.time < stallSeconds {
      switch session.poll(seconds: 0.1).first?.result {
      case .success(let reply) where reply.status == 200: return reply.body
      case .success(let reply): throw failure("HTTP \(reply.status)")
      case .failure(let cause): throw failure(cause.description)
      case nil: if session.receivedCount > last.count { last = (session.receivedCount, session.now) }
      }
      onProgress(last.count)
    }
    throw failure("nothing came for \(Int(stallSeconds.rounded(.up)).asDuration)")
  }

  private func failure(_ cause: String) -> Failure {
    Failure("cannot download \(url): \(cause)", kind: .tryLater)
  }
}
