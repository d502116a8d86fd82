import Basics
import Checksums
import Platform

/// One large file, which may take any time as long as it keeps coming.
package struct Download {
  /// The server has asked to be left alone for longer than is worth the wait.
  package struct Throttled: Error, CustomStringConvertible {
    package let description: String
  }

  /// A try that went wrong in a way that another may not.
  private struct Setback: Error {
    let cause: String
    var isThrottling = false
    var retryAfter: Int?
  }

  /// What a file is called until it is whole.
  package static let partEnding = ".part"
  private static let longestSeconds = 86400.0
  private static let firstPause = 0.5
  private static let longestPause = 60

  private let url: String
  private let sizeLimit: Int
  private let stallSeconds: Double

  package init(url: String, sizeLimit: Int, stallSeconds: Double) {
    self.url = url
    self.sizeLimit = sizeLimit
    self.stallSeconds = stallSeconds
  }

  package func bytes(
    tries: Int = 1, isCancelled: () -> Bool = { false }, onProgress: (_ count: Int) -> Void = { _ in }
  ) throws -> [UInt8] {
    try repeating(tries: tries, isCancelled: isCancelled) {
      try reply(into: nil, isCancelled: isCancelled, onProgress: onProgress).body
    }
  }

  /// Goes on from the part that is there, also one that another run has left.
  package func save(to path: String, tries: Int = 5, isCancelled: () -> Bool) throws {
    let part = path + Self.partEnding
    let descriptor = open(part, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0o666)
    guard descriptor >= 0 else { throw Failure.system("cannot write \(part)") }
    defer { close(descriptor) }
    func size() -> Int { Files.size(of: part) ?? 0 }
    try repeating(tries: tries, isCancelled: isCancelled, headway: size) {
      let reply = try reply(
        into: Transfer.File(descriptor: descriptor, size: size()), isCancelled: isCancelled)
      guard let expected = reply.checksum, try Self.checksum(of: part) != expected else { return }
      _ = ftruncate(descriptor, 0)
      throw Setback(cause: "it does not have the checksum that the server gives")
    }
    try Files.move(part, to: path)
  }

  /// A try that gets further than any before it does not count.
  private func repeating<Value>(
    tries: Int, isCancelled: () -> Bool, headway: () -> Int = { 0 }, _ attempt: () throws -> Value
  ) throws -> Value {
    var furthest = headway()
    var failures = 0
    while true {
      do {
        return try attempt()
      } catch let setback as Setback {
        failures = headway() > furthest ? 0 : failures + 1
        furthest = max(furthest, headway())
        guard failures < tries, setback.retryAfter ?? 0 <= Self.longestPause else {
          let error = failure(setback.cause)
          throw setback.isThrottling && tries > 1 ? Throttled(description: error.description) : error
        }
        let seconds = setback.retryAfter.map(Double.init) ?? Self.firstPause * Double((1 << failures) / 2)
        let end = monotonicSeconds() + seconds
        while monotonicSeconds() < end, !isCancelled() { pause(seconds: 0.05) }
      }
    }
  }

  private func reply(into file: Transfer.File?, isCancelled: () -> Bool, onProgress: (Int) -> Void = { _ in })
    throws -> Reply
  {
    guard !isCancelled() else { throw failure("it was stopped") }
    var service = Service(name: url, concurrency: 1, timeout: Self.longestSeconds)
    service.sizeLimit = sizeLimit
    var last = (count: 0, time: monotonicSeconds())
    let result = try SingleTransfer(url: url, service: service, into: file).reply { count in
      guard !isCancelled() else { throw failure("it was stopped") }
      if count > last.count { last = (count, monotonicSeconds()) }
      guard monotonicSeconds() - last.time < stallSeconds else {
        throw Setback(cause: "nothing came for \(Int(stallSeconds.rounded(.up)).asDuration)")
      }
      onProgress(count)
    }
    switch result {
    case .failure(let cause) where cause.kind == .transient: throw Setback(cause: cause.description)
    case .failure(let cause): throw failure(cause.description)
    case .success(let reply): return try accept(reply, into: file)
    }
  }

  private func accept(_ reply: Reply, into file: Transfer.File?) throws -> Reply {
    let cause = "HTTP \(reply.status)"
    switch (reply.status, file) {
    case (200, _), (206, .some): return reply
    case (429, _): throw Setback(cause: cause, isThrottling: true, retryAfter: reply.retryAfter)
    case (500..., _): throw Setback(cause: cause, retryAfter: reply.retryAfter)
    // The part is as long as the file, or longer.
    case (416, let file?):
      _ = ftruncate(file.descriptor, 0)
      throw Setback(cause: cause)
    default: throw failure(cause)
    }
  }

  private static func checksum(of path: String) throws -> String {
    try MappedFile(path: path).withBytes(SHA256.digest).hexadecimal
  }

  private func failure(_ cause: String) -> Failure {
    Failure("cannot download \(url): \(cause)", kind: .tryLater)
  }
}

extension Reply {
  /// A large file's tag is its SHA-256. A small one's is a shorter hash of git's.
  fileprivate var checksum: String? {
    let digits = linkedTag?.trimmed.lowercased().filter { $0 != "\"" }
    return digits.flatMap { $0.count == 64 && $0.allSatisfy(\.isHexDigit) ? $0 : nil }
  }
}
