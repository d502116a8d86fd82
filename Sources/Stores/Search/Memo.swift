/// Values that are worked out once. All are forgotten when there are too many, which keeps memory bounded.
final class Memo<Key: Hashable, Value> {
  private let limit: Int
  private var values: [Key: Value] = [:]

  init(limit: Int) { self.limit = limit }

  subscript(key: Key) -> Value? { values[key] }

  func value(for key: Key, load: () throws -> Value) rethrows -> Value {
    if let known = values[key] { return known }
    let loaded = try load()
    if values.count >= limit { values = [:] }
    values[key] = loaded
    return loaded
  }
}
