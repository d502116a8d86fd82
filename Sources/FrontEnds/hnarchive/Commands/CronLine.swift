import Basics
import Platform
import Settings

/// A crontab line that syncs this archive. Cron inherits no variable from the user's shell, so the line spells out
/// whatever those have decided.
struct CronLine: CustomStringConvertible {
  private static let pathVariables = ["XDG_CONFIG_HOME", "CURL_CA_BUNDLE", "SSL_CERT_FILE"]
  private static let proxyVariables = [
    "https_proxy", "HTTPS_PROXY", "http_proxy", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY",
  ]

  let settings: Settings
  let skipsHistory: Bool

  var description: String {
    let environment = settings.environment
    let names = Self.pathVariables.filter { environment[$0]?.first == "/" } + Self.proxyVariables
    let variables = names.compactMap { name in
      environment[name]?.nonEmpty.map { "\(name)=\(Self.quoted($0))" }
    }
    let sync =
      ["sync", "--quiet", "--jitter", "15m", "--max-time", "14m"] + (skipsHistory ? ["--no-history"] : [])
    let words = [CurrentProcess.executablePath] + flags + sync
    return (["*/15 * * * *"] + variables + words.map(Self.quoted)).joined(separator: " ")
  }

  /// The settings that a sync goes by, unless the config file or a default gives cron the same.
  private var flags: [String] {
    let relevant: [Setting] = [
      .firebaseURL, .algoliaURL, .algoliaRate, .concurrency, .timeout, .historyMinPoints,
    ]
    let flags = relevant.filter(isFromShell).flatMap { [$0.flag, settings[$0]] }
    let isMovedByXDG =
      settings.origin(of: .db) == .default && settings.environment["XDG_DATA_HOME"]?.first == "/"
    guard isFromShell(.db) || isMovedByXDG else { return flags }
    return [Setting.db.flag, Files.absolute(settings[.db])] + flags
  }

  private func isFromShell(_ setting: Setting) -> Bool {
    [.flag, .environment].contains(settings.origin(of: setting))
  }

  /// For the shell, and for cron, which ends the command at a percent sign that has no backslash.
  private static func quoted(_ word: String) -> String {
    guard word.percentEncoded(keeping: "/:+=,@") != word else { return word }
    return word.shellQuoted.map { $0 == "%" ? "'\\%'" : String($0) }.joined()
  }
}
