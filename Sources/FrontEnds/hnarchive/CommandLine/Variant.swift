import Documents
import Services

/// One thing that a command can do, with the parameters that it takes.
struct Variant {
  /// The word that chooses it, as in `bookmarks add`.
  let action: String?
  let usage: Usage
  /// What `--format` can be besides JSON; none if it has no such option.
  let formats: [Format]
  let run: (Context) throws -> Void

  var options: [Signature] { usage.all.filter { $0.place == .option } }
  var words: [Signature] { usage.takes.filter { $0.place != .option } }
  /// If so, a word such as `-wasm` is part of the query rather than a mistake.
  var takesQuery: Bool { words.contains { $0.name == Parameter.query.signature.name } }

  func title(in command: Command) -> String { command.name + (action.map { " " + $0 } ?? "") }

  init(
    action: String? = nil, chosenBy flag: Parameter<Bool>? = nil, taking parameters: [Signature] = [],
    formats: [Format] = [], run: @escaping (Context) throws -> Void
  ) {
    self.action = action
    self.formats = formats
    let limits = ChapterRequest.signatures.filter { !parameters.contains($0) }
    self.run = { context in
      if formats == .documents { try context.prepareForDocument(limitedBy: limits) }
      try run(context)
    }
    let forFormats = formats.isEmpty ? [] : [Signature](.format(among: formats), .output)
    let forOutput = forFormats + (formats == .documents ? [Signature](.plain, .withComments) + limits : [])
    usage = Usage(chosenBy: flag.map { [$0.signature] } ?? [], takes: parameters + forOutput)
  }

  /// For an operation. `others` are the parameters that only the command line has.
  init<Request: ServiceRequest>(
    action: String? = nil, chosenBy flag: Parameter<Bool>? = nil, _ type: Request.Type,
    and others: [Signature] = [],
    without unused: [Signature] = [], formats: [Format] = [], run: @escaping (Request, Context) throws -> Void
  ) {
    let own = Request.signatures.filter { parameter in !unused.contains { $0.name == parameter.name } }
    self.init(action: action, chosenBy: flag, taking: own + others, formats: formats) {
      try run(try Request($0.arguments), $0)
    }
  }
}

@resultBuilder enum VariantList {
  static func buildBlock(_ variants: Variant...) -> [Variant] { variants }
}
