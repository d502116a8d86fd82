import Basics
import HackerNews

/// A signature, and how to read the value.
package struct Parameter<Value: Sendable>: Sendable {
  package private(set) var signature: Signature
  /// Takes every text that was given for it. There is at least one.
  let read: @Sendable ([String], Signature, LocalCalendar) throws -> Value

  /// In other words, where the usual ones do not fit.
  package func explained(_ help: String) -> Self { changing { $0.help = help } }
  package func forTools(_ help: String?) -> Self { changing { $0.toolHelp = help } }
  package func asWord(_ noun: String) -> Self { changing { ($0.place, $0.help) = (.word, noun) } }
  package func asWords(_ noun: String) -> Self { changing { ($0.place, $0.help) = (.remainingWords, noun) } }
  package var required: Self { changing { $0.isRequired = true } }

  package var repeated: Parameter<[Value]> {
    Parameter<[Value]>(signature: changing { $0.isRepeated = true }.signature) { texts, signature, calendar in
      try texts.map { try read([$0], signature, calendar) }
    }
  }

  private func changing(_ change: (inout Signature) -> Void) -> Self {
    var copy = self
    change(&copy.signature)
    return copy
  }
}

extension Parameter {
  /// The last text counts. If `parse` makes nothing of it, it is a mistake, and should have been `expected`.
  package init(
    _ name: String, _ kind: Signature.Kind = .text, as placeholder: String?, _ help: String,
    expected: String = "", parse: @escaping @Sendable (String, LocalCalendar) throws -> Value?
  ) {
    let signature = Signature(name: name, kind: kind, help: help, placeholder: placeholder)
    self.init(signature: signature) { texts, signature, calendar in
      let text = texts.last ?? ""
      if let value = try parse(text, calendar) { return value }
      throw signature.choices.isEmpty
        ? Mistake.badValue(signature, text, expected: expected) : .unknownChoice(signature, text)
    }
  }
}

extension Parameter<Bool> {
  package static func flag(_ name: String, _ help: String) -> Self {
    Self(name, .flag, as: nil, help) { _, _ in true }
  }
}

extension Parameter<String> {
  package static func text(_ name: String, as placeholder: String = "TEXT", _ help: String = "") -> Self {
    Self(name, as: placeholder, help) { text, _ in text }
  }
}

extension Parameter<Int> {
  package static func number(_ name: String, _ help: String = "", zeroMeansAll: Bool = false) -> Self {
    Self(name, .number, as: "N", help, expected: "a whole number from 0 up") { text, _ in
      text.wholeNumber.map { $0 == 0 && zeroMeansAll ? .max : $0 }
    }
  }
}

extension Parameter<Double> {
  /// In seconds.
  package static func duration(_ name: String, _ help: String) -> Self {
    Self(name, as: "DURATION", help, expected: "a duration such as 90s, 10m or 2h, of a year at most") {
      text, _ in
      let number = text.prefix { $0.isNumber || $0 == "." }
      let units: [Substring: Double] = ["": 1, "ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600]
      guard let count = Double(number), count > 0, let unit = units[text.dropFirst(number.count)] else {
        return nil
      }
      return count * unit <= Double(365 * Day.seconds) ? count * unit : nil
    }
  }
}

extension Parameter<ClosedRange<Day>> {
  package static func days(_ name: String, _ help: String = "", inUTC: Bool = false) -> Self {
    Self(name, as: "DATE", help) { try (inUTC ? $1.inUTC : $1).days($0) }
  }
}

extension Parameter where Value: CaseIterable & RawRepresentable<String> {
  /// Lists name their two commonest orders in different ways, and each takes the other's names too.
  private static var synonyms: [String: String] {
    ["points": "popular", "popular": "points", "time": "recent", "recent": "time"]
  }

  package static func choice(
    _ name: String, among choices: [Value] = Array(Value.allCases), _ help: String = ""
  ) -> Self {
    let names = choices.map(\.rawValue)
    return Self(name, .choice(names), as: names.joined(separator: "|"), help) { text, _ in
      let word = text.lowercased()
      return choices.first { $0.rawValue == word || $0.rawValue == synonyms[word] }
    }
  }
}
