import Basics
import JSON
import UserData

package typealias Step = UserData.Step
package typealias UndoneStep = UserData.UndoneStep

/// The history of the user's own data.
extension Services {
  package static let historyDays = UserState.historyDays

  /// What `undo` would take back, newest first.
  package func steps(limit: Int = .max) throws(ServiceError) -> [Step] {
    try readState { try $0.steps(limit: limit) }
  }

  /// The notes that `undo` has taken away, newest first.
  package func undoneNotes() throws(ServiceError) -> [(id: Int, note: String)] {
    try readState { try $0.undoneNotes() }
  }

  /// Takes back the newest step; nil if there is none. A button names the step that it offers as `expected`.
  package func undo(expecting expected: Int? = nil) throws(ServiceError) -> UndoneStep? {
    guard try !steps(limit: 1).isEmpty else { return nil }
    return try withState { state in
      try state.transaction {
        if let expected, let newest = try state.steps(limit: 1).first, newest.id != expected {
          throw ServiceError.invalidRequest(
            "that is no longer the newest change, so nothing was undone; the newest is: \(newest.summary)")
        }
        return try state.undo()
      }
    }
  }

  /// Makes a change that `undo` takes back as one step. `summary` words it, as in "removed bookmark 9".
  func change<Result>(
    isMerge: Bool = false, _ body: (UserState) throws -> Result, as summary: (Result) -> String
  ) throws(ServiceError) -> Result {
    let (result, step) = try withState { state in
      try state.record(isMerge: isMerge, { try body(state) }, as: summary)
    }
    if let step { options.onStep?(step) }
    return result
  }
}

extension Array where Element: CustomStringConvertible {
  /// "bookmark 9", or "3 bookmarks".
  func naming(_ noun: String) -> String { count == 1 ? "\(noun) \(self[0])" : count.counting(noun) }
}

extension Step {
  package var json: JSONObject { ["time": time, "change": summary] }
}

extension UndoneStep {
  package var json: JSONObject {
    var object = step.json
    object.add("dropped_notes", droppedNotes.map { ["id": $0.id, "note": $0.note] as JSONObject })
    return object
  }
}
