import Basics
import Documents
import Platform
import Services
import Settings
import Wording

// The parameters that only the command line has.

extension Parameter<Bool> {
  static let json = flag("json", "Print JSON Lines")
  static let quiet = flag("quiet", "Print only what was asked for, and errors")
  static let help = flag("help", "Show help")
  static let version = flag("version", "Show the version")
  static let plain = flag("plain", "Print linear text for screen readers; with --json, add plain_text")
  static let fetch = flag("fetch", "Get what is missing from the network first")
  static let interactive = flag("interactive", "Search as you type, in the reader")
}

extension Parameter<String> {
  static let output = text(
    "output", as: "FILE", "Write to a file, which is replaced only once the new one is whole")
}

extension [Format] {
  static let documents: Self = [.markdown, .html, .epub, .csv]
}

extension Parameter<Format> {
  static func format(among formats: [Format]) -> Self {
    choice(
      "format", among: (formats + [.json]).uniqued, "Print it to take away (default: by --output's ending)")
  }
}

extension Signature {
  /// The options that every command takes, before or after its name.
  static let everywhere = [Signature](.json, .quiet, .help, .version)
  /// Every command takes these too. A threshold is only for those that go by one.
  static let settings = Setting.allCases.filter { $0 != .minPoints }.map(\.option)

  var flag: String { Voice.commandLine.spelling(of: self) }
  var shortFlag: String? { ["help", "quiet", "interactive"].contains(name) ? "-" + name.prefix(1) : nil }
  var takesPath: Bool { placeholder == "FILE" || placeholder == "DIR" }

  var helpRow: (term: String, meaning: String) {
    ([shortFlag.map { $0 + "," }, flag, placeholder].compactMap(\.self).joined(separator: " "), help)
  }
}

extension [Signature] {
  /// The first of each name.
  var byName: [Signature] {
    var names: Set<String> = []
    return filter { names.insert($0.name).inserted }
  }
}

extension Setting {
  var option: Signature {
    let (kind, standard, summary) = definition
    let (placeholder, choices): (String?, [String]) =
      switch kind {
      case .choice(let choices): (nil, choices)
      case .boolean: (nil, ["true", "false"])
      case .url: ("URL", [])
      case .number, .seconds: ("N", [])
      case .text: ([.db: "FILE", .tz: "ZONE"][self] ?? "NAME", [])
      }
    return Signature(
      name: rawValue, kind: choices.isEmpty ? .text : .choice(choices),
      help: standard.isEmpty ? summary : "\(summary) (default: \(standard))",
      placeholder: placeholder ?? choices.joined(separator: "|"))
  }
}

extension Arguments {
  /// Nil for standard output.
  var outputPath: String? { get throws { try self[.output].flatMap { $0 == "-" ? nil : $0 } } }

  /// What `--with-comments` asks for. `limits` are the options that make no sense without it.
  func chapters(limitedBy limits: [Signature] = ChapterRequest.signatures) throws -> ChapterRequest? {
    guard !has(.withComments) else { return try ChapterRequest(self) }
    guard let stray = limits.first(where: has) else { return nil }
    throw Mistake.needs(stray, oneOf: [Signature](.withComments))
  }

  /// The one that is named, else the one that the file's ending stands for, else JSON if that is asked for.
  func format(among formats: [Format], writingTo path: String?) throws -> Format? {
    let parameter = Parameter.format(among: formats)
    let plainFormat: Format? = has(.json) ? .json : nil
    guard !formats.isEmpty else { return plainFormat }
    let ending = path.map(Files.name)?.split(separator: ".").dropFirst().last?.lowercased() ?? "txt"
    let byEnding = Format(ending: ending).flatMap { (formats + [.json]).contains($0) ? $0 : nil }
    guard let format = try self[parameter] ?? byEnding ?? plainFormat else {
      guard let path, ending != "txt" else { return nil }
      throw Failure.usage(
        "the ending of \(path) names no format; add --format \(parameter.signature.placeholder ?? "")")
    }
    // With a file, --json is for the line that says it was written.
    let others = path == nil ? [Signature](.json, .plain) : [Signature](.plain)
    if format != .json, let other = others.first(where: has) {
      throw Mistake.conflict(other, with: has(parameter) ? parameter.signature : Parameter.output.signature)
    }
    return format
  }
}
