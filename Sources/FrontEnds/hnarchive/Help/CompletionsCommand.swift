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

  /// The words that can come first after the command's name, and those that can come second.
  fileprivate var completions: (first: [String], second: [String]) {
    (keywords, variants().filter { $0.action != nil }.flatMap { $0.words.first?.choices ?? [] }.uniqued)
  }

  fileprivate var takesFiles: Bool { variants().flatMap(\.words).contains(where: \.takesPath) }
}

private let shell = Parameter<Shell>.choice("shell").asWord("a shell")
private let globalOptions = Signature.everywhere + Signature.settings

/// Each script is derived from the command table.
private enum Shell: String, CaseIterable {
  case bash, zsh, fish

  var script: [String] {
    switch self {
    case .bash: Self.bashScript
    case .zsh: Self.zshScript
    case .fish: Self.fishScript
    }
  }

  private static var valuedGlobals: String {
    globalOptions.filter { $0.placeholder != nil }.map(\.flag).joined(separator: "|")
  }

  private static func spaced(_ words: [String]) -> String { words.joined(separator: " ") }

  private static var bashScript: [String] {
    func values(of options: [Signature], after command: String) -> [String] {
      options.filter { $0.placeholder != nil }.map { option in
        let reply = option.takesPath ? "compopt -o default 2>/dev/null" : "words='\(spaced(option.choices))'"
        return "    \(command):\(option.flag)) \(reply) ;;"
      }
    }
    let commands = Command.all.map { command in
      let (first, second) = command.completions
      return
        "        \(command.name)) options='\(spaced(command.options.map(\.flag)))' choices=('\(spaced(first))' '\(spaced(second))')"
        + (command.takesFiles ? "; compopt -o default 2>/dev/null ;;" : " ;;")
    }
    return [
      "_hnarchive() {", "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}",
      "  local command='' options='' words='' choices=() count=0 i", "  [[ $current == = ]] && current=''",
      "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}",
      "  for ((i = 1; i < COMP_CWORD; i++)); do", "    case ${COMP_WORDS[i]} in",
      "      \(valuedGlobals)) [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++)); ((i++)) ;;", "      -*) ;;",
      "      *) if [[ $command ]]; then ((count++)); else command=${COMP_WORDS[i]}; fi ;;", "    esac",
      "  done", "  case $command:$previous in",
    ] + Command.all.flatMap { values(of: $0.options, after: $0.name) } + values(of: globalOptions, after: "*")
      + ["    *)", "      case $command in", "        '') choices=('\(spaced(Command.all.map(\.name)))') ;;"]
      + commands + [
        "      esac",
        "      if [[ $current == -* ]]; then words=\"$options \(spaced(globalOptions.map(\.flag)))\"; else words=${choices[count]}; fi",
        "      ;;", "  esac", "  # shellcheck disable=SC2207",
        "  COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))", "}", "complete -F _hnarchive hnarchive",
      ]
  }

  private static var zshScript: [String] {
    func specifications(_ options: [Signature]) -> String {
      spaced(
        options.map { option in
          let summary = option.help.map { "[]:".contains($0) ? "\\\($0)" : String($0) }.joined()
          let action =
            option.takesPath ? "_files" : option.choices.isEmpty ? " " : "(\(spaced(option.choices)))"
          let ending = option.placeholder == nil ? "[\(summary)]" : "=[\(summary)]:value:\(action)"
          return "*\(option.flag)\(ending)".shellQuoted
        })
    }
    let commands = Command.all.map { command in
      let (first, second) = command.completions
      let words = zip(1..., [first, second]).filter { !$1.isEmpty }.map { "'\($0):word:(\(spaced($1)))'" }
      // An action that only shows a message would keep zsh from completing an option.
      let rest = command.takesFiles ? "'*:file:_files'" : "'*:argument:()'"
      return
        "    \(command.name)) _arguments $global \(specifications(command.options)) \(spaced(words + [rest])) ;;"
    }
    return [
      "#compdef hnarchive", "local state line curcontext=$curcontext",
      "local -a global=(\(specifications(globalOptions)))",
      "local -a known=(\(spaced(Command.all.map { "\($0.name):\($0.summary)".shellQuoted })))",
      "_arguments -C $global '1:command:->command' '*::argument:->argument'", "case $state in",
      "  command) _describe command known ;;", "  argument) case $words[1] in",
    ] + commands + ["  esac ;;", "esac"]
  }

  private static var fishScript: [String] {
    func line(_ option: Signature, when condition: String) -> String {
      let value =
        option.placeholder == nil ? "" : option.takesPath ? " -r -F" : " -x -a '\(spaced(option.choices))'"
      return
        "complete -c hnarchive\(condition) -l \(option.flag.dropFirst(2))\(value) -d \(option.help.shellQuoted)"
    }
    let helper = [
      "# Succeeds if the words so far, without options, match the pattern.", "function __hnarchive_at",
      "  set -l words", "  set -l skip 1", "  for word in (commandline -opc)", "    if test $skip = 1",
      "      set skip 0", "    else if string match -qr -- '^(\(valuedGlobals))$' $word", "      set skip 1",
      "    else if not string match -q -- '-*' $word", "      set -a words $word", "    end", "  end",
      "  string match -qr -- \"^$argv[1]\\$\" \"$words\"", "end", "complete -c hnarchive -f",
    ]
    return helper + globalOptions.map { line($0, when: "") }
      + Command.all.flatMap { command in
        let (first, second) = command.completions
        let inside = " -n '__hnarchive_at \"\(command.name)( .*)?\"'"
        return [
          "complete -c hnarchive -n '__hnarchive_at \"\"' -a \(command.name) -d \(command.summary.shellQuoted)",
          first.isEmpty
            ? nil : "complete -c hnarchive -n '__hnarchive_at \(command.name)' -a '\(spaced(first))'",
          second.isEmpty
            ? nil
            : "complete -c hnarchive -n '__hnarchive_at \"\(command.name) [a-z]+\"' -a '\(spaced(second))'",
          command.takesFiles ? "complete -c hnarchive\(inside) -F" : nil,
        ].compactMap(\.self) + command.options.map { line($0, when: inside) }
      }
  }
}
