/// What a front end needs to know of a parameter in order to offer it.
package struct Signature: Equatable, Sendable {
  package enum Kind: Equatable, Sendable {
    case flag, number, id, text
    case choice([String])
  }

  /// Where a command line has it.
  package enum Place: Sendable {
    case option, word, remainingWords
  }

  /// With `_` between its words.
  package let name: String
  package let kind: Kind
  /// For an option, what it does. For a word, what it is, as in "an item id".
  package var help: String
  /// What help calls its value.
  package var placeholder: String?
  package var place = Place.option
  package var isRepeated = false
  package var isRequired = false
  /// What an assistant is told; nil if it is not offered the parameter.
  package var toolHelp: String?

  package init(name: String, kind: Kind, help: String, placeholder: String?) {
    self.name = name
    self.kind = kind
    self.help = help
    self.placeholder = placeholder
    toolHelp = help
  }

  package var choices: [String] { if case .choice(let choices) = kind { choices } else { [] } }
}

extension [Signature] {
  package init<each Value>(_ parameters: repeat Parameter<each Value>) {
    self = []
    for parameter in repeat each parameters { append(parameter.signature) }
  }
}
