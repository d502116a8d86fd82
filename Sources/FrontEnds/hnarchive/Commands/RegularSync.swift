import Basics
import Documents
import Platform
import Settings

/// A sync of this archive every quarter of an hour. Neither cron nor launchd inherits a variable from the user's
/// shell, so it spells out whatever those have decided.
struct RegularSync {
  private static let agentName = "hnarchive.sync"
  private static let pathVariables = ["XDG_CONFIG_HOME", "CURL_CA_BUNDLE", "SSL_CERT_FILE"]
  private static let proxyVariables = [
    "https_proxy", "HTTPS_PROXY", "http_proxy", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY",
  ]

  let settings: Settings
  let skipsHistory: Bool

  /// What to tell the user. Where there is launchd, it makes up for the syncs that fall into sleep, which cron does not.
  func instructions() throws -> [String] {
    guard CurrentProcess.program(named: "launchctl") != nil else {
      return ["To keep the archive current, add this line with 'crontab -e':", cronLine]
    }
    let path = "\(settings.privateFolder)/\(Self.agentName).plist"
    try Files.createFolder(settings.privateFolder)
    try Files.writePrivately(path, lines: [launchAgent.text])
    return [
      "To keep the archive current, install this LaunchAgent:",
      "mkdir -p ~/Library/LaunchAgents && cp \(path.shellQuoted) ~/Library/LaunchAgents/",
      "launchctl bootstrap gui/\(getuid()) ~/Library/LaunchAgents/\(Self.agentName).plist",
    ]
  }

  private var cronLine: String {
    let assignments = variables.map { "\($0)=\(Self.quoted($1))" }
    return (["*/15 * * * *"] + assignments + words.map(Self.quoted)).joined(separator: " ")
  }

  private var launchAgent: HTML {
    let minutes = [0, 15, 30, 45].map { "<dict><key>Minute</key><integer>\($0)</integer></dict>" as HTML }
    return """
      <?xml version="1.0" encoding="UTF-8"?>
      <plist version="1.0"><dict>
      <key>Label</key><string>\(Self.agentName)</string>
      <key>ProgramArguments</key><array>\(words.map { "<string>\($0)</string>" as HTML })</array>
      <key>EnvironmentVariables</key><dict>\(variables.map { "<key>\($0)</key><string>\($1)</string>" as HTML })</dict>
      <key>StartCalendarInterval</key><array>\(minutes)</array>
      <key>StandardErrorPath</key><string>\(settings.privateFolder)/sync.log</string>
      </dict></plist>
      """
  }

  private var variables: [(name: String, value: String)] {
    let environment = settings.environment
    let names = Self.pathVariables.filter { environment[$0]?.first == "/" } + Self.proxyVariables
    return names.compactMap { name in environment[name]?.nonEmpty.map { (name, $0) } }
  }

  private var words: [String] {
    let sync =
      ["sync", "--quiet", "--jitter", "15m", "--max-time", "14m"] + (skipsHistory ? ["--no-history"] : [])
    return [CurrentProcess.executablePath] + flags + sync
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
