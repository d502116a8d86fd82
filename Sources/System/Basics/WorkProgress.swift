/// How far a long piece of work has come.
package struct WorkProgress: Equatable, Sendable {
  package typealias Listener = @Sendable (WorkProgress) -> Void

  /// Such as "Checking the items".
  package let phase: String
  /// 0 for work that cannot be counted.
  package let done: Int
  package let total: Int?
  package let unit: String

  package init(_ phase: String, done: Int = 0, of total: Int? = nil, unit: String = "items") {
    self.phase = phase
    self.done = done
    self.total = total
    self.unit = unit
  }
}
