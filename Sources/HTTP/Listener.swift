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
}

/// A socket that is listening.
package struct Listener {
  let socket: Int32
  /// In numbers, and with the port that the system chose.
  package let address: Authority

  package init(on wanted: Authority) throws(Failure) {
    var hints = addrinfo()
    #if canImport(Darwin)
      hints.ai_socktype = SOCK_STREAM
    #else
      hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    #endif
    var found: UnsafeMutablePointer<addrinfo>?
    let code = getaddrinfo(wanted.host, String(wanted.port ?? 0), &hints, &found)
    guard code == 0, let found else {
      throw Failure("cannot listen on \(wanted): \(String(cString: gai_strerror(code)))")
    }
    defer { freeaddrinfo(found) }
    (socket, address) = try openSocket(at: found.pointee, named: wanted)
  }
}

private func openSocket(at place: addrinfo, named name: Authority) throws(Failure) -> (Int32, Authority) {
  let descriptor = socket(place.ai_family, place.ai_socktype, place.ai_protocol)
  var isOn: Int32 = 1
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, socklen_t(MemoryLayout.size(ofValue: isOn)))
  _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
  var length = place.ai_addrlen
  var host = [CChar](repeating: 0, count: 256)
  var port = [CChar](repeating: 0, count: 8)
  guard bind(descriptor, place.ai_addr, length) == 0, listen(descriptor, SOMAXCONN) == 0,
    getsockname(descriptor, place.ai_addr, &length) == 0,
    getnameinfo(place.ai_addr, length, &host, 256, &port, 8, NI_NUMERICHOST | NI_NUMERICSERV) == 0
  else {
    defer { close(descriptor) }
    let advice = errno == EADDRINUSE ? "; choose another port with --listen" : ""
    throw Failure(Failure.system("cannot listen on \(name)").description + advice)
  }
  func text(_ characters: [CChar]) -> String { String(bytes: characters.prefix { $0 != 0 }.map(UInt8.init)) }
  return (descriptor, Authority(host: text(host), port: UInt16(text(port))))
}
