import Basics
import HTTP
import Platform
import Services
import Settings

extension Command {
  static let doctor = Command(
    name: "doctor", summary: "Check the setup, and with --network the services",
    details: """
      Checks the files, the optional libraries and programs, the clock and the last sync, and says what to do about \
      each. It stores nothing, and prints nothing private, so its output can go into a bug report. It exits with 1 \
      on a fault. 'verify' checks the archive's contents.
      """,
    examples: ["doctor", "doctor --network"], activity: "Checking"
  ) {
    Variant(DoctorRequest.self) { request, context in
      let findings = findings(for: request, context)
      let width = findings.map(\.subject.count).max() ?? 0
      for finding in findings where !context.isQuiet || finding.advice != nil {
        let subject = finding.subject + .spaces(width - finding.subject.count)
        try context.answer(
          "\(finding.level.rawValue.rightAligned(in: 7))  \(subject)  \(finding.text)", json: finding.json)
        if let advice = finding.advice, !context.wantsJSON {
          try context.console.print(.spaces(width + 11) + advice)
        }
      }
      if findings.contains(where: { $0.level == .fault }) { throw SilentExit(kind: .failed) }
    }
  }
}

/// Bad settings are a finding too, so this command starts without any.
private func findings(for request: DoctorRequest, _ context: Context) -> [Finding] {
  let settings: Settings
  do {
    settings = try context.settings.reloaded(environment: CurrentProcess.environment)
  } catch {
    // The message itself has the value, which may be private.
    let words = "\(error)".split { !$0.isLetter && $0 != "_" }.map(String.init)
    let name = Setting.allCases.first { words.contains($0.rawValue) || words.contains($0.variable) }?.rawValue
    return [
      Finding(
        .fault, "Settings", "\(name ?? "one") is not valid", advice: "'hnarchive config' says where and why.")
    ]
  }
  let server = Finding(
    optional: "libmicrohttpd", isThere: (try? HTTPServer.requireLibrary()) != nil, use: "serve",
    package: "libmicrohttpd12")
  return Services(settings: settings).doctor(request, with: [server])
}
