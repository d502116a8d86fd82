import Basics
import HackerNews

package enum MetaRefresh {
  /// Where a page leads that is only a stub with `<meta http-equiv="refresh">`, as moved static sites leave.
  package static func target(of bytes: [UInt8], at address: WebAddress) -> WebAddress? {
    guard bytes.count < 10000, let page = try? Element.parse(String(bytes: bytes)),
      page.text.collapsed.utf8.count < 400
    else { return nil }
    let tag = page.descendants { $0.name == "meta" && $0.attributes["http-equiv"]?.lowercased() == "refresh" }
      .first
    return tag?.attributes["content"]?.cut(at: "=").flatMap {
      address.resolving($0.after.filter { $0 != "'" && $0 != "\"" })
    }
  }
}
