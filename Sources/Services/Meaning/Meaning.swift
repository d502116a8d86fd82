import Archive
import Basics
import Embedding
import HackerNews
import Platform
import Storage

package typealias MeaningStatus = Archive.MeaningStatus

/// Turning search by meaning on and off, and keeping its vectors up.
extension Services {
  /// Each round holds the archive only to store its vectors, so that a sync or an import can go on between.
  private static let storiesPerRound = 960

  /// Nil while it is off.
  package func meaningStatus() throws(ServiceError) -> MeaningStatus? {
    try withoutMutes.read { try $0.meaningStatus() }
  }

  package func countToEmbed(minPoints: Int) throws(ServiceError) -> Int {
    location.hasArchive ? try withoutMutes.read { try $0.countToEmbed(minPoints: minPoints) } : 0
  }

  package func enableMeaning(minPoints: Int) throws {
    try writer(for: .shortFetch, waits: true).enableMeaning(minPoints: minPoints)
  }

  package func disableMeaning() throws { try writer(for: .shortFetch, waits: true).disableMeaning() }

  /// Embeds the stories that wait, most points first, until a monotonic `deadline` or a stop signal. Returns how many
  /// it has done; nil if another process is at it.
  package func embedWaitingStories(until deadline: Double = .infinity) throws -> Int? {
    guard let waiting = try meaningStatus()?.waiting else { return 0 }
    guard let turn = try location.takeTurn(at: .embedding) else { return nil }
    defer { withExtendedLifetime(turn) {} }
    let isOver = { @Sendable in CurrentProcess.stopSignal != nil || monotonicSeconds() >= deadline }
    var done = 0
    while !isOver(), let work = try withoutMutes.read({ try $0.meaningWork(limit: Self.storiesPerRound) }) {
      options.onProgress(Progress("Embedding titles", done: done, of: max(done, waiting), unit: "stories"))
      do {
        done += try perform(work, until: deadline, isOver: isOver)
      } catch ServiceError.busy {
        break
      }
    }
    if !isOver(), try withoutMutes.read({ try $0.isSignsCopyDue }) {
      try writer(for: .shortFetch, waits: true, until: deadline).copySigns()
    }
    return done
  }

  private func perform(_ work: MeaningWork, until deadline: Double, isOver: @escaping @Sendable () -> Bool)
    throws -> Int
  {
    func vectors(of stories: [Item]) throws -> [Vector] {
      try modelSource.model().vectors(of: stories.map { $0.plainTitle ?? "" }, isAbandoned: isOver)
    }
    switch work {
    case .centre(let sample):
      let found = try vectors(of: sample)
      guard found.count == sample.count else { return 0 }
      try writer(for: .shortFetch, waits: true, until: deadline).setMeaningCentre(Vector(centreOf: found))
      return 0
    case .stories(let stories, let centre):
      let found = try vectors(of: stories)
      return try writer(for: .shortFetch, waits: true, until: deadline).store(
        found, of: stories, around: centre)
    }
  }
}
