import Basics
import Platform

/// A host with perhaps a port, as in "localhost:4680" or "[::1]".
package struct Authority: Equatable, Sendable, CustomStringConvertible {
  /// In lower case, without brackets.
  package var host: String
  package var port: UInt16?

  package init(host: String, port: UInt16?) {
    self.host = host
    self.port = port
  }

  package init?(_ text: String) {
    let bracketed = text.removingPrefix("[")?.cut(at: "]")
    let name = bracketed?.before ?? text.cut(at: ":")?.before ?? text
    let rest = bracketed?.after ?? String(text.dropFirst(name.count))
    host = name.lowercased()
    port = rest.removingPrefix(":")?.wholeNumber.flatMap(UInt16.init(exactly:))
    let isName = host.utf8.allSatisfy { $0.isAlphanumeric || "-._".utf8.contains($0) }
    guard !host.isEmpty, bracketed == nil ? isName : isAddress, rest.isEmpty || port != nil else {
      return nil
    }
  }

  package var description: String {
    (host.contains(":") ? "[\(host)]" : host) + (port.map { ":\($0)" } ?? "")
  }

  /// Whether the host is numbers, which no DNS server can point elsewhere.
  package var isAddress: Bool {
    var address = in6_addr()
    return inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1
  }

  package var isLoopback: Bool {
    host == "localhost" || host.hasSuffix(".localhost") || host == "::1"
      || (isAddress && host.hasPrefix("127."))
  }

  /// Whether it is where the name "localhost" leads.
  package var isLocalhost: Bool {
    ["localhost", "127.0.0.1", "::1"].contains(host) || host.hasSuffix(".localhost")
  }

  package var isEverywhere: Bool { host == "0.0.0.0" || host == "::" }
}

extension Authority {
  /// One end of a socket, in numbers. `ask` is `getsockname` or `getpeername`.
  init?(
    of socket: Int32, _ ask: (Int32, UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32
  ) {
    var storage = sockaddr_storage()
    var length = socklen_t(MemoryLayout.size(ofValue: storage))
    var host = [CChar](repeating: 0, count: 256)
    var port = [CChar](repeating: 0, count: 8)
    let isKnown = withUnsafeMutablePointer(to: &storage) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { address in
        ask(socket, address, &length) == 0
          && getnameinfo(address, length, &host, 256, &port, 8, NI_NUMERICHOST | NI_NUMERICSERV) == 0
      }
    }
    guard isKnown else { return nil }
    func text(_ characters: [CChar]) -> String {
      String(bytes: characters.prefix { $0 != 0 }.map(UInt8.init))
    }
    // An IPv6 socket writes an IPv4 address behind this.
    self.init(host: text(host).removingPrefix("::ffff:") ?? text(host), port: UInt16(text(port)))
  }
}
