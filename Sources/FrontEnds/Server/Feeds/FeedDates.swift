import HTTP
import HackerNews
import Platform

/// Dates each feed by when its text was first seen as it is now. No file's time would do: settings, flags and
/// the calendar shape a feed too.
final class FeedDates: Sendable {
  /// Forgetting a feed costs its readers one whole reply.
  private static let mostFeeds = 1000

  private let versions = Locked<[String: (fingerprint: String, time: Int)]>([:])

  func dated(_ response: Response, answering request: Request) -> Response {
    let feed = request.origin + Address(of: request).description
    let fingerprint = response.body.fingerprint
    let time = versions.withLock { versions in
      let last = versions[feed]
      if let last, last.fingerprint == fingerprint { return last.time }
      var time = max(epochMilliseconds() / 1000, (last?.time ?? 0) + 1)
      // The client has that date from a server that ran within this second, perhaps with other flags.
      if request.headers["if-modified-since"] == Timestamp.http(time) { time += 1 }
      if versions.count == Self.mostFeeds { versions = [:] }
      versions[feed] = (fingerprint, time)
      return time
    }
    return response.with("Last-Modified", Timestamp.http(time))
  }
}
