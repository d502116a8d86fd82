import Basics
import Services

extension Command {
  static let completions = Command(
    name: "completions", summary: "Print a completion script for a shell",
    forms: [Shell.names.joined(separator: "|")],
    details: "scripts/install puts these where the shells look for them.",
    examples: ["completions zsh > ~/.zfunc/_hnarchive"]
  ) {
    Variant(taking: [Signature](shell)) { context in
      guard !context.wantsJSON else { throw Failure.usage("--json cannot be used with a shell's script") }
      for line in try context.arguments.value(of: shell).script { try context.console.output.line(line) }
    }
  }
}

private let shell = Parameter<Shell>.choice("shell").asWord("a shell")
private let globalOptions = Signature.everywhere + Signature.settings

/// What can follow a command's name, or its name and an action.
private struct Continuation {
  let command: Command
  let action: String?
  let variants: [Variant]

  /// Those with an action come first, as a shell takes the first pattern that fits.
  static var all: [Continuation] { Command.all.flatMap(all(of:)) }

  private static func all(of command: Command) -> [Continuation] {
    let variants = command.variants()
    return (variants.compactMap(\.action) + [nil]).map { action in
      let meant = action ?? variants[0].action
      return Continuation(command: command, action: action, variants: variants.filter { $0.action == meant })
    }
  }

  var pattern: String { "\(command.name):\(action ?? "*")" }
  var options: [Signature] { variants.flatMap(\.options).byName }
  var words: String { (action == nil ? command.keywords : variants[0].words.first?.choices ?? []).spaced }
  /// Among the words after the command's name.
  var position: Int { action == nil ? 1 : 2 }
  var takesFiles: Bool { variants.flatMap(\.words).contains(where: \.takesPath) }
}

/// Each script is derived from the command table.
private enum Shell: String, CaseIterable {
  case bash, zsh, fish

  var script: [String] {
    switch self {
    case .bash: [Self.bashScript]
    case .zsh: [Self.zshScript]
    case .fish: Self.fishScript
    }
  }

  private static let valuedGlobals = globalOptions.filter { $0.placeholder != nil }.map(\.flag).joined(
    separator: "|")

  private static var bashScript: String {
    let files = "compopt -o default 2>/dev/null"
    func values(of options: [Signature], after pattern: String) -> [String] {
      options.filter { $0.placeholder != nil }.map {
        "    \(pattern):\($0.flag)) \($0.takesPath ? files : "words='\($0.choices.spaced)'") ;;"
      }
    }
    let afterOptions =
      Continuation.all.flatMap { values(of: $0.options, after: $0.pattern) }
      + values(of: globalOptions, after: "*")
    let elsewhere = Continuation.all.map {
      "      \($0.pattern)) options='\($0.options.map(\.flag).spaced)' choices[\($0.position)]='\($0.words)'; \($0.takesFiles ? files : ":") ;;"
    }
    return """
      _hnarchive() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
        local typed=() options='' words='' choices=('\(Command.all.map(\.name).spaced)') i
        [[ $current == = ]] && current=''; [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
        for ((i = 1; i < COMP_CWORD; i++)); do case ${COMP_WORDS[i]} in
          \(valuedGlobals)) [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++)); ((i++)) ;;
          -*) ;; *) typed+=("${COMP_WORDS[i]}") ;;
        esac; done
        case ${typed[0]}:${typed[1]}:$previous in
      \(afterOptions.joined(separator: "\n"))
          *) case ${typed[0]}:${typed[1]} in
      \(elsewhere.joined(separator: "\n"))
            esac
            [[ $current == -* ]] && words="$options \(globalOptions.map(\.flag).spaced)" || words=${choices[${#typed[@]}]} ;;
        esac
        COMPREPLY=($(compgen -W "$words" -- "$current"))
      }
      complete -F _hnarchive hnarchive
      """
  }

  private static var zshScript: String {
    func specification(_ option: Signature) -> String {
      let summary = option.help.map { "[]:".contains($0) ? "\\\($0)" : String($0) }.joined()
      let action = option.takesPath ? "_files" : option.choices.isEmpty ? " " : "(\(option.choices.spaced))"
      let ending = option.placeholder == nil ? "[\(summary)]" : "=[\(summary)]:value:\(action)"
      return "*\(option.flag)\(ending)".shellQuoted
    }
    let cases = Continuation.all.map { next in
      let action = next.action.map { "'1:action:(\($0))'" } ?? ""
      let words = next.words.isEmpty ? "" : "'\(next.position):word:(\(next.words))'"
      // An action that only shows a message would keep zsh from completing an option.
      let rest = next.takesFiles ? "'*:file:_files'" : "'*:argument:()'"
      return
        "    \(next.pattern)) _arguments $global \(next.options.map(specification).spaced) \(action) \(words) \(rest) ;;"
    }
    return """
      #compdef hnarchive
      local state line curcontext=$curcontext
      local -a global=(\(globalOptions.map(specification).spaced))
      local -a known=(\(Command.all.map { "\($0.name):\($0.summary)".shellQuoted }.spaced))
      _arguments -C $global '1:command:->command' '*::argument:->argument'
      case $state in
        command) _describe command known ;;
        argument) case $words[1]:$words[2] in
      \(cases.joined(separator: "\n"))
        esac ;;
      esac
      """
  }

  private static var fishScript: [String] {
    func offer(_ option: Signature) -> String {
      let value = option.takesPath ? " -r -F" : " -x -a '\(option.choices.spaced)'"
      return
        "-l \(option.flag.dropFirst(2))\(option.placeholder == nil ? "" : value) -d \(option.help.shellQuoted)"
    }
    func rule(at pattern: String, _ offer: String) -> String {
      "complete -c hnarchive -n '__hnarchive_at \"\(pattern)\"' \(offer)"
    }
    let helper = [
      "# Succeeds if the words so far, without options, match the pattern.", "function __hnarchive_at",
      "  set -l words", "  set -l skip 1", "  for word in (commandline -opc)", "    if test $skip = 1",
      "      set skip 0", "    else if string match -qr -- '^(\(valuedGlobals))$' $word", "      set skip 1",
      "    else if not string match -q -- '-*' $word", "      set -a words $word", "    end", "  end",
      "  string match -qr -- \"^$argv[1]\\$\" \"$words\"", "end", "complete -c hnarchive -f",
    ]
    let commands = Command.all.map { rule(at: "", "-a \($0.name) -d \($0.summary.shellQuoted)") }
    let continuations = Continuation.all.flatMap { next in
      let start = next.command.name + (next.action.map { " " + $0 } ?? "")
      let actions = next.action == nil ? next.command.variants().compactMap(\.action) : []
      let inside = start + actions.map { "(?! \($0))" }.joined() + "( .*)?"
      let offers = next.options.map(offer) + (next.takesFiles ? ["-F"] : [])
      return [rule(at: start, "-a '\(next.words)'")] + offers.map { rule(at: inside, $0) }
    }
    return helper + globalOptions.map { rule(at: ".*", offer($0)) } + commands + continuations
  }
}

extension [String] {
  fileprivate var spaced: String { joined(separator: " ") }
}
