import JSON
import Platform

package struct VerifyRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.repairs, .flag("repair", "Rebuild whatever can be derived from the items"))
  ]

  package var repairs = false

  package init() {}
}

package struct Verdict: Sendable {
  package let problems: [String]
  package let repaired: [String]
  /// Whether a repair would mend all of the problems.
  package let isRepairable: Bool

  package var json: JSONObject { ["ok": problems.isEmpty, "problems": problems, "repaired": repaired] }
}

extension Services {
  private static let secondsForMeaningAfterRepair = 60.0

  package func verify(_ request: VerifyRequest) throws -> Verdict {
    let found = try location.verify(onProgress: options.onProgress)
    var left = found
    if request.repairs, !found.isEmpty, found.allSatisfy(\.isRepairable) {
      try writer(for: .alone, waits: true).repair(found)
      keepUpWithMeaning(for: Self.secondsForMeaningAfterRepair)
      left = try location.verify(onProgress: options.onProgress)
    }
    if (try? meaningStatus()) != nil, let file = modelSource.folder.neededFiles.first {
      warn("the model's \(file.name) is missing or damaged; 'hnarchive meaning enable' gets it again")
    }
    return Verdict(
      problems: left.map(\.description), repaired: found.filter { !left.contains($0) }.map(\.description),
      isRepairable: left.allSatisfy(\.isRepairable))
  }

  /// Brings the search index up to this release. Returns false if time or a stop signal has cut that short.
  package func reindex(maxSeconds: Double?) throws -> Bool {
    let deadline = monotonicSeconds() + (maxSeconds ?? .infinity)
    try location.requireArchive()
    let writer = try writer(for: .longSync, waits: true, until: deadline, defersIndex: true)
    return try CurrentProcess.catchingStopSignals {
      try writer.completeIndexes { CurrentProcess.stopSignal != nil || monotonicSeconds() >= deadline }
    }
  }
}
