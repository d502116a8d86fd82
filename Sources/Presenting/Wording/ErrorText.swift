import Basics
import Services

/// Whose terms an error is worded in.
package enum Voice: Sendable {
  case commandLine, page, tool

  /// The parameter as this front end's user writes it.
  package func spelling(of signature: Signature) -> String {
    switch self {
    case .commandLine:
      signature.place == .option ? "--" + String(signature.name.map { $0 == "_" ? "-" : $0 }) : signature.help
    case .page: signature.name == Parameter.query.signature.name ? "q" : signature.name
    case .tool: signature.name
    }
  }

  package func anyOf(_ signatures: [Signature]) -> String {
    let names = signatures.map(spelling).uniqued
    return [names.dropLast().joined(separator: ", ").nonEmpty, names.last].compactMap(\.self).joined(
      separator: " or ")
  }
}

extension Mistake {
  fileprivate func text(in voice: Voice) -> String {
    let name = voice.spelling
    switch self {
    case .missing(let parameter): return "\(name(parameter)) is missing"
    case .missingOneOf(let parameters): return "\(voice.anyOf(parameters)) is missing"
    case .badValue(let parameter, let text, let expected):
      return "\(name(parameter)) needs \(expected), not '\(text)'"
    case .unknownChoice(let parameter, let text):
      let what = parameter.place == .option ? name(parameter) + " value" : parameter.name
      return Failure.unknown(what, text, among: parameter.choices).description
    case .tooHigh(let parameter, let most, let asked):
      return "\(name(parameter)) can be at most \(most.grouped) here, not \(asked.grouped)"
    case .conflict(let parameter, let other): return "\(name(parameter)) cannot be used with \(name(other))"
    case .needs(let parameter, let others): return "\(name(parameter)) needs \(voice.anyOf(others))"
    case .notTaken(let given, let operation, let taken):
      let noun = voice == .tool ? "argument" : voice == .page ? "parameter" : "option"
      let list = taken.map(name).uniqued.joined(separator: ", ").nonEmpty ?? "none"
      return "\(operation) has no \(noun) '\(given)'; it takes \(list)"
    case .backwardsPeriod(let since, let until):
      return
        "\(name(Parameter.since.signature)) \(since) is after \(name(Parameter.until.signature)) \(until)"
    case .mixedScopes:
      let advice =
        switch voice {
        case .commandLine: "say which to count with --in"
        case .page: "choose in the menu which to count"
        case .tool: "say which to count with in=stories, in=comments or in=all"
        }
      return "some queries are about comments and some are not; " + advice
    case .unknownWatch(let watch, let nearest?): return "unknown watch '\(watch)'; did you mean '\(nearest)'?"
    case .unknownWatch(let watch, nil):
      return "unknown watch '\(watch)'" + (voice == .commandLine ? "; 'hnarchive watch list' names them" : "")
    case .watchExists(let old):
      return
        "'\(old.name)' watches \(old.scope.rawValue) for '\(old.query)' already; remove that, or choose another name"
    case .unconfirmedRemoval(let id): return "bookmark \(id) has tags or a note, which would go with it"
    }
  }
}

extension ServiceError: CustomStringConvertible {
  package var description: String { text(in: .commandLine) }

  package func text(in voice: Voice) -> String {
    switch self {
    case .mistake(let mistake): return mistake.text(in: voice)
    case .invalidRequest(let text), .notOurFile(let text), .passingTrouble(let text), .failed(let text):
      return text
    case .noArchive(let path): return "no archive at \(path) yet; run '\(Remedy.sync.command)' to make one"
    case .itemNotArchived(let id):
      return "item \(id) is not in the archive; '\(Remedy.syncThread(id).command)' gets it"
    case .storyHasNoArticle(let id): return "item \(id) links to no article"
    case .articleNotSaved(let id):
      return "the article is not saved; '\(Remedy.syncArticles(of: id).command)' gets it"
    case .busy(let path): return "another sync, import or reindex is writing to \(path)"
    case .cancelled: return "the request was cancelled"
    case .readOnly: return "the archive is open only for reading"
    case .noIndex: return "the search index is not built yet; '\(Remedy.reindex.command)' builds it"
    case .damaged(let file, let finding):
      let part = file == .state ? "--state-only" : "--archive-only"
      return "\(finding); 'hnarchive restore FILE \(part) --force' puts a backup in its place"
    }
  }
}
