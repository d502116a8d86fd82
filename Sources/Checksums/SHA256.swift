import Basics
import CNumerics

/// The system's SHA-256, whose library is loaded on first use.
package enum SHA256 {
  private static let digestSize = 32
  private static let blockSize = 64

  package static func digest(of bytes: UnsafeRawBufferPointer) throws(Failure) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: digestSize)
    guard hn_sha256(bytes.baseAddress, bytes.count, &digest) else {
      throw Failure("this needs OpenSSL's libcrypto; install the package openssl")
    }
    return digest
  }

  /// HMAC: only who has the key can make it, and it tells nothing of the key.
  package static func signature(of message: [UInt8], key: [UInt8]) throws -> [UInt8] {
    let short = key.count > blockSize ? try key.withUnsafeBytes(digest) : key
    let block = short + repeatElement(0, count: blockSize - short.count)
    let inner = try (block.map { $0 ^ 0x36 } + message).withUnsafeBytes(digest)
    return try (block.map { $0 ^ 0x5C } + inner).withUnsafeBytes(digest)
  }
}

extension Sequence<UInt8> {
  package var hexadecimal: String { map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }
}
