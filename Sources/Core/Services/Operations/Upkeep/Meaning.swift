import Archive
import Basics
import Embedding
import HackerNews
import JSON
import Platform

package typealias MeaningStatus = Archive.MeaningStatus

package struct MeaningRequest: ServiceRequest {
  fileprivate static let standardMinPoints = 100

  package static let fields: [Field<Self>] = [
    Field(
      \.modelFolder, .text("model_dir", as: "DIR", "Take model.safetensors and vocab.txt from this folder")),
    Field(
      \.minPoints,
      .minPoints.explained(
        "Embed the stories with N points or more (default: \(standardMinPoints)); 0 for all")),
    Field(\.maxSeconds, .maxTime.explained("Stop embedding cleanly after 90s, 10m or 2h")),
  ]

  var modelFolder: String?
  /// Without it, the threshold stays as it is.
  var minPoints: Int?
  var maxSeconds: Double?

  package init() {}
}

/// What embedding is about to take.
package struct MeaningForecast: Sendable {
  /// For a title, on one core of a small server.
  private static let cost = (seconds: 0.0045, bytes: 72)

  package let storyCount: Int
  package let minPoints: Int

  package var seconds: Int {
    Int(Double(storyCount) * Self.cost.seconds / Double(CurrentProcess.usefulThreadCount))
  }
  package var bytes: Int { storyCount * Self.cost.bytes }
}

extension MeaningStatus? {
  package var json: JSONObject {
    [
      "enabled": self != nil, "model": self?.model ?? Model.name,
      "min_points": self?.minPoints as (any JSONWritable)? ?? JSONNull(), "embedded": self?.embedded ?? 0,
      "waiting": self?.waiting ?? 0,
    ]
  }
}

/// Turning search by meaning on and off, and keeping its vectors up.
extension Services {
  /// Each round holds the archive only to store its vectors, so that a sync or an import can go on between.
  private static let storiesPerRound = 960

  /// Nil while it is off.
  package func meaningStatus() throws(ServiceError) -> MeaningStatus? {
    try withoutMutes.read { try $0.meaningStatus() }
  }

  /// Gets the model, and embeds the stories. Returns false if another process is at that already.
  package func enableMeaning(_ request: MeaningRequest, onForecast: (MeaningForecast) -> Void) throws -> Bool
  {
    let deadline = monotonicSeconds() + (request.maxSeconds ?? .infinity)
    let current = location.hasArchive ? try meaningStatus() : nil
    let minPoints = request.minPoints ?? current?.minPoints ?? MeaningRequest.standardMinPoints
    try installModel(from: request.modelFolder) {
      let count =
        location.hasArchive ? try withoutMutes.read { try $0.countToEmbed(minPoints: minPoints) } : 0
      if count > 0 { onForecast(MeaningForecast(storyCount: count, minPoints: minPoints)) }
    }
    try writer(for: .shortFetch, waits: true).enableMeaning(minPoints: minPoints)
    return try CurrentProcess.catchingStopSignals { try embedWaitingStories(until: deadline) }
  }

  /// Returns false if it was off already.
  package func disableMeaning() throws -> Bool {
    guard try meaningStatus() != nil else { return false }
    try writer(for: .shortFetch, waits: true).disableMeaning()
    return true
  }

  /// After a sync or an import. What goes wrong here leaves the stories waiting, and fails nothing else.
  func keepUpWithMeaning(for seconds: Double = .infinity) {
    guard CurrentProcess.stopSignal == nil else { return }
    do {
      // A sync from the dump does it at its end, and is not to wait for it now.
      guard try !location.isBeingLoaded else { return }
      _ = try CurrentProcess.catchingStopSignals {
        try embedWaitingStories(until: monotonicSeconds() + seconds)
      }
    } catch {
      warn("new stories were not embedded for search by meaning: \(error)")
    }
  }

  /// Embeds the stories that wait, most points first, until a monotonic `deadline` or a stop signal. Returns false
  /// if another process is at it.
  private func embedWaitingStories(until deadline: Double) throws -> Bool {
    guard let waiting = try meaningStatus()?.waiting else { return true }
    guard let turn = try location.takeTurn(at: .embedding) else { return false }
    defer { withExtendedLifetime(turn) {} }
    let isOver = { @Sendable in CurrentProcess.stopSignal != nil || monotonicSeconds() >= deadline }
    var done = 0
    while !isOver(), let work = try withoutMutes.read({ try $0.meaningWork(limit: Self.storiesPerRound) }) {
      options.onProgress(
        WorkProgress("Embedding titles", done: done, of: max(done, waiting), unit: "stories"))
      do {
        done += try perform(work, until: deadline, isOver: isOver)
      } catch ServiceError.busy {
        break
      }
    }
    if !isOver(), try withoutMutes.read({ try $0.isSignsCopyDue }) {
      try writer(for: .shortFetch, waits: true, until: deadline).copySigns()
    }
    return true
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
