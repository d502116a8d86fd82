import Basics
import Platform

let usage = """
  usage: simulate COUNT [FIRST_SEED] [BINARY | --machines]

  Drives COUNT random histories against a model of the site, and checks every claim after every step.
  Each is followed by one in which two or three machines edit, undo and merge.
  With BINARY, that build of hnarchive is tried instead of this checkout's code. --machines runs only the second kind.
  """

/// Prints the first history of each kind that fails. Returns the seeds that fail, by kind.
func simulate(seeds: Range<Int>, binary: String?) throws -> (failures: [String: [Int]], steps: Int) {
  var failures: [String: [Int]] = [:]
  var steps = 0
  for seed in seeds {
    let history = try binary == "--machines" ? nil : History(seed: seed, binary: binary)
    let machines = try MachinesHistory(seed: seed)
    do {
      try history?.run()
      if binary == nil || history == nil { try machines.run() }
    } catch {
      let kind = (error as? Violation)?.kind ?? "an unexpected error"
      if failures[kind] == nil {
        print(
          "Seed \(seed): \(error)\n"
            + (machines.log.isEmpty ? history?.log ?? [] : machines.log).map { "  \($0)\n" }.joined())
      }
      failures[kind, default: []].append(seed)
    }
    steps += (history?.log.count ?? 0) + machines.log.count
  }
  return (failures, steps)
}

let words = Array(CommandLine.arguments.dropFirst())
guard let count = words.first?.wholeNumber, let firstSeed = (words[safe: 1] ?? "1").wholeNumber,
  words.count <= 3
else {
  print(usage)
  exit(2)
}
signal(SIGPIPE, SIG_IGN)
CurrentProcess.keepFreedMemory()
let (failures, steps) = try simulate(seeds: firstSeed..<(firstSeed + count), binary: words[safe: 2])
for (kind, seeds) in failures.sorted(by: { $0.key < $1.key }) {
  print("\(kind): \(seeds.count.counting("history", "histories")), such as seeds \(seeds.prefix(5))")
}
let failed = failures.values.joined().count
print(
  "\(count.counting("history", "histories")) of \(steps.counting("step")); \(failed.grouped) broke a promise."
)
exit(failed == 0 ? 0 : 1)
