internal import CDigests

package enum SHA256 {
  package static func digest(of bytes: UnsafeRawBufferPointer) -> [UInt8] {
    var context = SHA2_CTX()
    var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_LENGTH))
    SHA256Init(&context)
    SHA256Update(&context, bytes.assumingMemoryBound(to: UInt8.self).baseAddress, bytes.count)
    SHA256Final(&digest, &context)
    return digest
  }

  /// HMAC: only who has the key can make it, and it tells nothing of the key.
  package static func signature(of message: [UInt8], key: [UInt8]) -> [UInt8] {
    let blockSize = Int(SHA256_BLOCK_LENGTH)
    let short = key.count > blockSize ? key.withUnsafeBytes(digest) : key
    let block = short + repeatElement(0, count: blockSize - short.count)
    let inner = (block.map { $0 ^ 0x36 } + message).withUnsafeBytes(digest)
    return (block.map { $0 ^ 0x5C } + inner).withUnsafeBytes(digest)
  }
}

extension Sequence<UInt8> {
  package var hexadecimal: String { map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }
}
