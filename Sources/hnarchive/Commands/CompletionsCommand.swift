import Basics
import Settings

extension Command {
  static let completions = Command(
    name: "completions", summary: "Print a completion script for a shell",
    forms: [Shell.names.joined(separator: "|")],
    details: "scripts/install puts these where the shells look for them.", keywords: Shell.names,
    examples: ["completions zsh > ~/.zfunc/_hnarchive"]
  ) { context in
    let shell = try Shell.named(try context.arguments.onlyWord("a shell"), what: "shell")
    for line in shell.script { try context.console.output.line(line) }
  }

  /// The words that can come first after the command's name, and those that can come second.
  fileprivate var completions: (first: [String], second: [String]) {
    (name == "help" ? Command.all.map(\.name) : keywords, name == "config" ? Setting.names : [])
  }

  fileprivate var takesFiles: Bool {
    forms.contains { $0.split(separator: " ").contains { $0 == "FILE" || $0 == "FILE..." } }
  }
}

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
    Option.global.filter { $0.value != nil }.map(\.name).joined(separator: "|")
  }

  private static func spaced(_ words: [String]) -> String { words.joined(separator: " ") }

  private static var bashScript: [String] {
    func values(of options: [Option], after command: String) -> [String] {
      options.filter { $0.value != nil }.map { option in
        let reply =
          option.takesPath ? "compopt -o default 2>/dev/null" : "words='\(spaced(option.choices))'"
        return "    \(command):\(option.name)) \(reply) ;;"
      }
    }
    let commands = Command.all.map { command in
      let (first, second) = command.completions
      return
        "        \(command.name)) options='\(spaced(command.options.map(\.name)))' choices=('\(spaced(first))' '\(spaced(second))')"
        + (command.takesFiles ? "; compopt -o default 2>/dev/null ;;" : " ;;")
    }
    return [
      "_hnarchive() {",
      "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}",
      "  local command='' options='' words='' choices=() count=0 i",
      "  [[ $current == = ]] && current=''",
      "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}",
      "  for ((i = 1; i < COMP_CWORD; i++)); do",
      "    case ${COMP_WORDS[i]} in",
      "      \(valuedGlobals)) [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++)); ((i++)) ;;",
      "      -*) ;;",
      "      *) if [[ $command ]]; then ((count++)); else command=${COMP_WORDS[i]}; fi ;;",
      "    esac",
      "  done",
      "  case $command:$previous in",
    ] + Command.all.flatMap { values(of: $0.options, after: $0.name) } + values(of: Option.global, after: "*")
      + [
        "    *)", "      case $command in", "        '') choices=('\(spaced(Command.all.map(\.name)))') ;;",
      ] + commands + [
        "      esac",
        "      if [[ $current == -* ]]; then words=\"$options \(spaced(Option.global.map(\.name)))\"; else words=${choices[count]}; fi",
        "      ;;", "  esac", "  # shellcheck disable=SC2207",
        "  COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))", "}",
        "complete -F _hnarchive hnarchive",
      ]
  }

  private static var zshScript: [String] {
    func specifications(_ options: [Option]) -> String {
      spaced(
        options.map { option in
          let summary = option.summary.map { "[]:".contains($0) ? "\\\($0)" : String($0) }.joined()
          let action =
            option.takesPath ? "_files" : option.choices.isEmpty ? " " : "(\(spaced(option.choices)))"
          return shellQuoted(
            "*\(option.name)" + (option.value == nil ? "[\(summary)]" : "=[\(summary)]:value:\(action)"))
        })
    }
    let commands = Command.all.map { command in
      let (first, second) = command.completions
      let words = zip(1..., [first, second]).filter { !$1.isEmpty }.map { "'\($0):word:(\(spaced($1)))'" }
      // An action that only shows a message would keep zsh from completing an option.
      let rest = command.takesFiles ? "'*:file:_files'" : "'*:argument:()'"
      return
        "    \(command.name)) _arguments $global \(specifications(command.options.filter { option in !Option.global.contains { $0.name == option.name } })) \(spaced(words + [rest])) ;;"
    }
    return [
      "#compdef hnarchive", "local state line curcontext=$curcontext",
      "local -a global=(\(specifications(Option.global)))",
      "local -a known=(\(spaced(Command.all.map { shellQuoted("\($0.name):\($0.summary)") })))",
      "_arguments -C $global '1:command:->command' '*::argument:->argument'", "case $state in",
      "  command) _describe command known ;;", "  argument) case $words[1] in",
    ] + commands + ["  esac ;;", "esac"]
  }

  private static var fishScript: [String] {
    func line(_ option: Option, when condition: String) -> String {
      let value =
        option.value == nil ? "" : option.takesPath ? " -r -F" : " -x -a '\(spaced(option.choices))'"
      return
        "complete -c hnarchive\(condition) -l \(option.name.dropFirst(2))\(value) -d \(shellQuoted(option.summary))"
    }
    let helper = [
      "# Succeeds if the words so far, without options, match the pattern.", "function __hnarchive_at",
      "  set -l words", "  set -l skip 1", "  for word in (commandline -opc)", "    if test $skip = 1",
      "      set skip 0",
      "    else if string match -qr -- '^(\(valuedGlobals))$' $word", "      set skip 1",
      "    else if not string match -q -- '-*' $word", "      set -a words $word", "    end", "  end",
      "  string match -qr -- \"^$argv[1]\\$\" \"$words\"", "end", "complete -c hnarchive -f",
    ]
    return helper + Option.global.map { line($0, when: "") }
      + Command.all.flatMap { command in
        let (first, second) = command.completions
        let inside = " -n '__hnarchive_at \"\(command.name)( .*)?\"'"
        return [
          "complete -c hnarchive -n '__hnarchive_at \"\"' -a \(command.name) -d \(shellQuoted(command.summary))",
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

extension Option {
  fileprivate var takesPath: Bool { value == "FILE" || value == "DIR" }
}

/// As one word of a shell's.
func shellQuoted(_ text: String) -> String {
  "'" + text.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
}
