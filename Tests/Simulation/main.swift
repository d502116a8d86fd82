import Basics
import Platform

let usage = """
  usage: simulate COUNT [FIRST_SEED] [--binary PATH | --machines]

  Drives COUNT random histories against a model of the site, and checks every claim after every step.
  Each is followed by one in which two or three machines edit, undo and merge.
  --binary runs only the first kind, against that build of hnarchive. --machines runs only the second kind.
  """

struct Plan {
  var binary: String?
  var hasSite = true
  var hasMachines = true

  init?(options: [String]) {
    switch (options.first, options.count) {
    case (nil, _): break
    case ("--machines", 1): hasSite = false
    case ("--binary", 2): (binary, hasMachines) = (options[1], false)
    default: return nil
    }
  }
}

/// Prints the first history of each kind that fails. Returns the seeds that fail, by kind.
func simulate(seeds: Range<Int>, plan: Plan) throws -> (failures: [String: [Int]], steps: Int) {
  var failures: [String: [Int]] = [:]
  var steps = 0
  for seed in seeds {
    let site = try plan.hasSite ? History(seed: seed, binary: plan.binary) : nil
    let machines = try plan.hasMachines ? MachinesHistory(seed: seed) : nil
    do {
      try site?.run()
      try machines?.run()
    } catch {
      let kind = (error as? Violation)?.kind ?? "an unexpected error"
      let log = [machines?.log, site?.log].compactMap(\.self).first { !$0.isEmpty } ?? []
      if failures[kind] == nil { print("Seed \(seed): \(error)\n" + log.map { "  \($0)\n" }.joined()) }
      failures[kind, default: []].append(seed)
    }
    steps += (site?.log.count ?? 0) + (machines?.log.count ?? 0)
  }
  return (failures, steps)
}

let words = CommandLine.arguments.dropFirst()
let numbers = words.prefix(2).prefix { $0.wholeNumber != nil }.compactMap(\.wholeNumber)
guard let count = numbers.first, let plan = Plan(options: Array(words.dropFirst(numbers.count))) else {
  print(usage)
  exit(2)
}
let firstSeed = numbers[safe: 1] ?? History.firstSeedWithDumps
signal(SIGPIPE, SIG_IGN)
CurrentProcess.keepFreedMemory()
let (failures, steps) = try simulate(seeds: firstSeed..<(firstSeed + count), plan: plan)
for (kind, seeds) in failures.sorted(by: { $0.key < $1.key }) {
  print("\(kind): \(seeds.count.counting("history", "histories")), such as seeds \(seeds.prefix(5))")
}
let failed = failures.values.joined().count
print(
  "\(count.counting("history", "histories")) of \(steps.counting("step")); \(failed.grouped) broke a promise."
)
exit(failed == 0 ? 0 : 1)
