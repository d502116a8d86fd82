import Basics
import HackerNews
import Platform
import Settings

/// Takes the user's paths, servers and passwords out of a message.
struct Privacy {
  private static let proxyVariables = ["http_proxy", "https_proxy", "all_proxy"].flatMap {
    [$0, $0.uppercased()]
  }

  /// Longest first, since one may hold another.
  private let replacements: [(secret: String, name: String)]

  init(settings: Settings, archivePath: String) {
    let environment = settings.environment
    var named = (Files.linkChain(from: archivePath) + [Files.absolute(archivePath)]).map {
      ($0, "archive.db")
    }
    let servers = [Setting.firebaseURL, .algoliaURL, .dumpURL].filter { settings.origin(of: $0) != .default }
    let addresses =
      servers.map { (settings.url($0), "its address") }
      + (Self.proxyVariables + ["HF_ENDPOINT"]).compactMap { name in
        environment[name].map { ($0, name.uppercased()) }
      }
    for (address, name) in addresses {
      let host = (WebAddress(address) ?? WebAddress("http://" + (address.cut(at: "://")?.after ?? address)))?
        .host
      named += [(address, name), (host ?? "", "the host")]
    }
    named += ["HOME", "TMPDIR", "CURL_CA_BUNDLE", "SSL_CERT_FILE"].map { (environment[$0] ?? "", "$" + $0) }
    replacements = named.filter { $0.0.count > 1 }.sorted { $0.0.count > $1.0.count }
  }

  func clean(_ text: String) -> String {
    replacements.reduce(text) { $0.replacing($1.secret, with: $1.name) }
  }
}
