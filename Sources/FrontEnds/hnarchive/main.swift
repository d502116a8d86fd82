import Basics
import Import
import Platform
import Services
import Settings

/// Runs one command line and returns its exit code.
func run(_ line: [String]) -> Int32 {
  do {
    try run(try Invocation(line))
    return 0
  } catch is ClosedPipe {
    return 0
  } catch let exit as SilentExit {
    return exit.kind.rawValue
  } catch {
    let failure =
      (error as? Mistake).map { Failure(.mistake($0)) } ?? error as? Failure ?? Failure("\(error)")
    Console.report(failure)
    return failure.kind.rawValue
  }
}

func run(_ invocation: Invocation) throws {
  let given = invocation.arguments
  let wantsHelp = given.has(.help) || given.has(.version)
  let standard: Command = hasTerminal && !given.has(.json) ? .browse : .help
  let command = wantsHelp ? .help : invocation.command ?? standard
  var (variant, arguments) = wantsHelp ? invocation.askingForHelp : try invocation.resolve(as: command)
  // Help, and mending the settings, work whatever state those are in.
  let needsSettings = !["help", "doctor", "completions", "config set", "config unset"].contains(
    variant.title(in: command))
  let environment = CurrentProcess.environment.filter { needsSettings || !$0.key.hasPrefix("HNARCHIVE_") }
  let settings = try Settings(
    flags: invocation.settingFlags, environment: environment, readsFile: needsSettings)
  arguments.calendar = settings.calendar
  for parameter in variant.words where command.readsIds && parameter.kind == .id {
    guard let words = arguments.texts[parameter.name], words.contains("-") else { continue }
    let ids = try words.uniqued.flatMap {
      $0 == "-" ? try IdList.read(ByteSource(path: $0)).map(String.init) : [$0]
    }
    // A list that has come out empty asks for nothing, not for what the command does without ids.
    guard !ids.isEmpty else { return }
    arguments.texts[parameter.name] = ids
  }
  let context = try Context(arguments: arguments, formats: variant.formats, settings: settings)
  for warning in settings.warnings { context.warn(warning) }
  if needsSettings { context.services.uniteStateFiles() }
  // Someone who is typing into standard input is not waiting for us.
  let readsTerminal = invocation.words.contains("-") && isatty(STDIN_FILENO) == 1
  if let activity = command.activity, !context.isQuiet, !readsTerminal {
    context.console.startTicking(as: activity)
  }
  do {
    try variant.run(context)
    context.hintAtWhatIsLeftOut()
  } catch {
    try? context.console.finish()
    if error is ClosedPipe || error is SilentExit { throw error }
    throw command.failure(for: context.services.classify(error), in: variant)
  }
  try context.console.finish()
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
