/// Which IP addresses a link that anyone could have submitted may lead to.
package enum PublicAddress {
  /// This network, private, shared, loopback, link-local, protocol, benchmark, multicast and reserved ranges.
  private static let closedRanges: [(start: [UInt8], bits: Int)] = [
    ([0], 8), ([10], 8), ([100, 64], 10), ([127], 8), ([169, 254], 16), ([172, 16], 12), ([192, 0, 0], 24),
    ([192, 168], 16), ([198, 18], 15), ([224], 3),
  ]

  /// Takes the 4 bytes of an IPv4 address or the 16 of an IPv6 one.
  package static func includes(_ address: [UInt8]) -> Bool {
    func isIn(_ start: [UInt8], bits: Int) -> Bool {
      (0..<bits).allSatisfy { (address[$0 / 8] ^ start[$0 / 8]) & (0x80 >> ($0 % 8)) == 0 }
    }
    if address.count == 4 { return !closedRanges.contains { isIn($0.start, bits: $0.bits) } }
    guard address.count == 16 else { return false }
    // Mapped, NAT64 and 6to4 addresses carry an IPv4 address, which is what they reach.
    let zeros = [UInt8](repeating: 0, count: 8)
    if isIn(zeros + [0, 0, 0xFF, 0xFF], bits: 96) || isIn([0, 0x64, 0xFF, 0x9B] + zeros, bits: 96) {
      return includes(Array(address[12...]))
    }
    if isIn([0x20, 0x02], bits: 16) { return includes(Array(address[2..<6])) }
    // Otherwise only global unicast is public, less Teredo, whose target is disguised.
    return isIn([0x20], bits: 3) && !isIn([0x20, 0x01, 0, 0], bits: 32)
  }
}
