import Basics
import Platform

/// A socket that is listening.
package struct Listener {
  let socket: Int32
  /// In numbers, and with the port that the system chose.
  package let address: Authority

  package init(on wanted: Authority) throws(Failure) {
    let (socket, code) = try bindSocket(to: wanted, reusingAddress: true)
    guard code == 0, listen(socket, SOMAXCONN) == 0,
      let address = Authority(of: socket, { getsockname($0, $1, $2) })
    else {
      defer { close(socket) }
      throw .cannotListen(on: wanted, code: code == 0 ? errno : code)
    }
    self.socket = socket
    self.address = address
  }

  /// "localhost" leads to two addresses. This takes the port on the other one for as long as the process lives,
  /// so that no other user's server can answer there in our place.
  package func reserveLocalhost() throws(Failure) {
    guard let host = ["127.0.0.1": "::1", "0.0.0.0": "::1", "::1": "127.0.0.1"][address.host] else { return }
    let other = Authority(host: host, port: address.port)
    let code = try bindSocket(to: other, reusingAddress: false).code
    // Any other failure means that the machine lacks that address.
    if code == EADDRINUSE { throw .cannotListen(on: other, code: code) }
  }
}

/// The code is 0, or the system's reason why the socket is not bound.
private func bindSocket(to address: Authority, reusingAddress: Bool) throws(Failure) -> (
  socket: Int32, code: Int32
) {
  var hints = addrinfo()
  #if canImport(Darwin)
    hints.ai_socktype = SOCK_STREAM
  #else
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
  #endif
  var found: UnsafeMutablePointer<addrinfo>?
  let code = getaddrinfo(address.host, String(address.port ?? 0), &hints, &found)
  guard code == 0, let place = found?.pointee else {
    throw Failure("cannot listen on \(address): \(String(cString: gai_strerror(code)))")
  }
  defer { freeaddrinfo(found) }
  let descriptor = socket(place.ai_family, place.ai_socktype, place.ai_protocol)
  guard descriptor >= 0 else { return (descriptor, errno) }
  var reuses: Int32 = reusingAddress ? 1 : 0
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &reuses, socklen_t(MemoryLayout.size(ofValue: reuses)))
  _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
  return (descriptor, bind(descriptor, place.ai_addr, place.ai_addrlen) == 0 ? 0 : errno)
}

extension Failure {
  fileprivate static func cannotListen(on address: Authority, code: Int32) -> Failure {
    let advice = code == EADDRINUSE ? "; choose another port with --listen" : ""
    return Failure(Failure.system("cannot listen on \(address)", code: code).description + advice)
  }
}
