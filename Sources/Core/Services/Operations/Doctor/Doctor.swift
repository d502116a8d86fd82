import Basics
import Embedding
import HackerNews
import Import
import JSON
import Platform
import SQLite
import Settings
import Sync
import Upstream

package struct DoctorRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.usesNetwork, .flag("network", "Also test what sync assumes of Firebase, Algolia and the dump"))
  ]

  package var usesNetwork = false

  package init() {}
}

/// What one check has found.
package struct Finding: Sendable {
  package enum Level: String, Sendable {
    case ok, skipped, warning, fault
  }

  package let level: Level
  package let subject: String
  package let text: String
  /// What to do about it.
  package let advice: String?

  package init(_ level: Level, _ subject: String, _ text: String, advice: String? = nil) {
    self.level = level
    self.subject = subject
    self.text = text
    self.advice = advice
  }

  /// For a library or a program without which only `use` fails.
  package init(optional name: String, isThere: Bool, use: String, package: String) {
    self.init(
      isThere ? .ok : .warning, name, isThere ? "is there, for \(use)" : "is missing, and needed for \(use)",
      advice: isThere ? nil : "Install it. On Debian and Ubuntu the package is \(package).")
  }

  package var json: JSONObject {
    ["level": level.rawValue, "subject": subject, "text": text, "advice": advice]
  }
}

extension Services {
  private static let mostClockError = 3600

  /// It stores nothing, and its findings name no path, host or member. `others` are the front end's own.
  package func doctor(_ request: DoctorRequest, with others: [Finding]) -> [Finding] {
    let files = FileCheckup(location: location, now: settings.now)
    var findings = [Finding(.ok, "Program", "hnarchive \(programVersion) on \(CurrentProcess.systemName)")]
    findings += libraryFindings + others + files.findings
    findings += settings.warnings.map { _ in
      Finding(
        .warning, "Settings", "the config file has a line that sets nothing",
        advice: "'hnarchive config' names it.")
    }
    let assumptions = request.usesNetwork && canUseNetwork ? Assumptions(settings: settings) : nil
    findings.append(clockFinding(siteTime: assumptions?.newest?.time, archiveTime: files.newestTime))
    findings += assumptions?.outcomes.map(Finding.init) ?? []
    let privacy = Privacy(settings: settings, archivePath: location.path)
    return findings.map { Finding($0.level, $0.subject, privacy.clean($0.text), advice: $0.advice) }
  }

  private var libraryFindings: [Finding] {
    let sqlite =
      Connection.isLibraryFit
      ? Finding(.ok, "SQLite", Connection.libraryVersion)
      : Finding(
        .fault, "SQLite", Connection.libraryVersion, advice: "Install SQLite 3.40 or later, with FTS5.")
    let duckDB: Finding
    do {
      duckDB = Finding(.ok, "DuckDB", "\(try DuckDB().version()) is there, for the dump and Parquet")
    } catch {
      duckDB = Finding(
        .warning, "DuckDB", "\(error)", advice: "Install hnarchive again, or put duckdb on your PATH.")
    }
    return [
      sqlite, Finding(optional: "libcurl", isThere: canUseNetwork, use: "sync", package: "libcurl4"), duckDB,
      Finding(optional: "libarchive", isThere: canUnpackFiles, use: "packed files", package: "libarchive13"),
      Finding(
        optional: "BLAS", isThere: (try? Model.requireLibrary()) != nil, use: "search by meaning",
        package: "libopenblas0"),
    ]
  }

  /// The site's newest item is seconds old, and the archive's may be of any age.
  private func clockFinding(siteTime: Int?, archiveTime: Int?) -> Finding {
    let advice =
      settings.environment["HNARCHIVE_NOW"] == nil ? "Set the machine's clock." : "Unset HNARCHIVE_NOW."
    guard let known = siteTime ?? archiveTime else {
      return Finding(.skipped, "Clock", "there is no item to compare it with")
    }
    let lead = settings.now - known
    if lead < -Self.mostClockError {
      return Finding(.fault, "Clock", "it is \((-lead).asDuration) behind the newest item", advice: advice)
    }
    guard siteTime != nil, lead > Self.mostClockError else {
      return Finding(
        .ok, "Clock",
        siteTime == nil ? "it is not behind the archive's newest item" : "it agrees with the site")
    }
    return Finding(
      .warning, "Clock", "it is \(lead.asDuration) ahead of the site's newest item", advice: advice)
  }
}

extension Finding {
  fileprivate init(_ outcome: Assumptions.Outcome) {
    guard let breach = outcome.breach else {
      self.init(outcome.wasTested ? .ok : .skipped, outcome.service, outcome.assumption)
      return
    }
    self.init(
      .fault, outcome.service, "\(outcome.assumption): no, \(breach)",
      advice:
        "Check your network, and the address in 'hnarchive config'. If the fault stays, report it with this output."
    )
  }
}
