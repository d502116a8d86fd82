import Basics
import Platform
import Services
import Settings

func command(for arguments: Arguments) -> Command {
  if arguments.has("--help") || arguments.has("--version") { return .help }
  if let named = arguments.command { return named }
  return hasTerminal && !arguments.has("--json") ? .browse : .help
}

/// Runs one command line and returns its exit code.
func run(_ words: [String]) -> Int32 {
  do {
    let arguments = try Arguments(words)
    let command = command(for: arguments)
    // Help, and mending the settings, work whatever state those are in.
    let mendsSettings =
      command.name == Command.config.name && ["set", "unset"].contains(arguments.words.first)
    let needsSettings =
      command.name != Command.help.name && command.name != Command.completions.name && !mendsSettings
    let environment = CurrentProcess.environment.filter { needsSettings || !$0.key.hasPrefix("HNARCHIVE_") }
    let settings = try Settings(
      flags: arguments.settingFlags, environment: environment, readsFile: needsSettings)
    let context = Context(arguments: arguments, settings: settings)
    for warning in settings.warnings { context.warn(warning) }
    if needsSettings { context.uniteStateFiles() }
    // Someone who is typing into standard input is not waiting for us.
    let readsTerminal = arguments.words.contains("-") && isatty(STDIN_FILENO) == 1
    if let activity = command.activity, !context.isQuiet, !readsTerminal {
      context.console.startTicking(as: activity)
    }
    do {
      try command.run(context)
      if context.document != nil { try context.flushResults() }
      context.hintAtWhatIsLeftOut()
    } catch {
      try? context.console.finish()
      if error is ClosedPipe || error is SilentExit { throw error }
      throw Failure(ServiceError(error, at: context.location))
    }
    try context.console.finish()
    return 0
  } catch is ClosedPipe {
    return 0
  } catch let exit as SilentExit {
    return exit.kind.rawValue
  } catch {
    Console.report(error)
    return ((error as? Failure)?.kind ?? .failed).rawValue
  }
}

// A closed pipe and a file that may not grow are errors to handle, not reasons to die mid-write.
signal(SIGPIPE, SIG_IGN)
signal(SIGXFSZ, SIG_IGN)
// On Linux the runtime finds the arguments through /proc, which a chroot may lack.
if CommandLine.arguments.isEmpty {
  Console.report(Failure("cannot read the command line; is /proc mounted?"))
  _exit(Failure.Kind.failed.rawValue)
}
let code = run(Array(CommandLine.arguments.dropFirst()))
CurrentProcess.endIfSignalled()
// Exit handlers could tear libcurl down under a network thread that is still winding up.
_exit(code)
