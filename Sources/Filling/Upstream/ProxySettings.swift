import Basics
import HackerNews

/// The proxy variables, as libcurl reads them.
package struct ProxySettings {
  private let environment: [String: String]

  package init(environment: [String: String]) { self.environment = environment }

  /// The variable that sends requests for the address through a proxy; nil if none does.
  package func variable(for address: WebAddress) -> String? {
    guard !isExempt(address.host) else { return nil }
    let isSecure = address.text.lowercased().hasPrefix("https:")
    let names = (isSecure ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy"]) + ["all_proxy", "ALL_PROXY"]
    return names.first { environment[$0]?.isEmpty == false }
  }

  private func isExempt(_ host: String) -> Bool {
    guard let list = environment["no_proxy"]?.nonEmpty ?? environment["NO_PROXY"] else { return false }
    let domains = list.lowercased().split { $0 == "," || $0 == " " }.map { String($0.drop { $0 == "." }) }
    return list == "*" || domains.contains { host == $0 || host.hasSuffix("." + $0) }
  }
}
