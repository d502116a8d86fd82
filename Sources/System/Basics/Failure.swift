/// An error worded for the user, with the exit code that it earns.
package struct Failure: Error, Equatable, CustomStringConvertible {
  package enum Kind: Int32, Sendable {
    case failed = 1
    case usage = 2
    case tryLater = 75
  }

  package let kind: Kind
  package let description: String

  package init(_ description: String, kind: Kind = .failed) {
    self.kind = kind
    self.description = description
  }

  package static func usage(_ description: String) -> Failure {
    Failure(description, kind: .usage)
  }

  /// A usage error for a word that is not one of `choices`, with the nearest one or else the whole list.
  package static func unknown(
    _ what: String, _ word: String, among choices: [String], see topic: String = "help"
  ) -> Failure {
    if let nearest = Spelling.nearest(to: word, among: choices) {
      return usage("unknown \(what) '\(word)'; did you mean '\(nearest)'?")
    }
    let advice =
      choices.count <= 12 ? "use one of: \(choices.joined(separator: ", "))" : "see 'hnarchive \(topic)'"
    return usage("unknown \(what) '\(word)'; \(advice)")
  }
}

extension CaseIterable where Self: RawRepresentable<String> {
  @inlinable package static var names: [String] { allCases.map(\.rawValue) }

  /// The case that the user named, or a usage error that calls the word a `what`.
  package static func named(_ name: String, what: String, see topic: String = "help") throws(Failure) -> Self
  {
    guard let found = Self(rawValue: name.lowercased()) else {
      throw .unknown(what, name, among: names, see: topic)
    }
    return found
  }
}
