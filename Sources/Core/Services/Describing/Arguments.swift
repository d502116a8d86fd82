import HackerNews

/// What a user has given for some parameters: on a command line, in a page's query or to a tool.
package struct Arguments: Sendable {
  /// By the parameters' names.
  package var texts: [String: [String]] = [:]
  /// The one in which dates are read.
  package var calendar = LocalCalendar(now: 0)

  package init() {}

  /// As a form has them, in which an empty value is none.
  package init(_ fields: [(name: String, value: String)], calendar: LocalCalendar) {
    self.calendar = calendar
    for (name, value) in fields where !value.isEmpty { texts[name, default: []].append(value) }
  }

  package subscript<Value>(parameter: Parameter<Value>) -> Value? {
    get throws {
      guard has(parameter), let given = texts[parameter.signature.name] else { return nil }
      return try parameter.read(given, parameter.signature, calendar)
    }
  }

  package func value<Value>(of parameter: Parameter<Value>) throws -> Value {
    guard let value = try self[parameter] else { throw Mistake.missing(parameter.signature) }
    return value
  }

  /// As it was typed.
  package func text(of parameter: Parameter<some Any>) -> String? { texts[parameter.signature.name]?.last }

  package func has(_ parameter: Parameter<some Any>) -> Bool { has(parameter.signature) }

  /// A flag can also be given as off.
  package func has(_ signature: Signature) -> Bool {
    guard let given = texts[signature.name] else { return false }
    return signature.kind != .flag || !["0", "false"].contains(given.last)
  }

  /// Refuses any of `others` beside `parameter`.
  package func forbid(_ others: [Signature], with parameter: Parameter<some Any>) throws(Mistake) {
    if has(parameter), let other = others.first(where: has) {
      throw .conflict(other, with: parameter.signature)
    }
  }

  /// Returns the place of the first usage that is asked for, or else 0. It refuses what only the others take.
  package func choose(among usages: [Usage]) throws(Mistake) -> Int {
    let place = usages.firstIndex { $0.chosenBy.contains(where: has) } ?? 0
    let taken = Set(usages[place].all.map(\.name))
    guard let stray = usages.flatMap(\.all).first(where: { has($0) && !taken.contains($0.name) }) else {
      return place
    }
    if let reason = usages[place].chosenBy.first(where: has) { throw .conflict(stray, with: reason) }
    throw .needs(
      stray, oneOf: usages.filter { $0.takes.contains { $0.name == stray.name } }.flatMap(\.chosenBy))
  }
}

/// One of several ways to ask for something, each with parameters of its own.
package struct Usage: Sendable {
  package let chosenBy: [Signature]
  package let takes: [Signature]
  package var all: [Signature] { chosenBy + takes }

  package init(chosenBy: [Signature] = [], takes: [Signature] = []) {
    self.chosenBy = chosenBy
    self.takes = takes
  }
}
