import CPlatform

extension [UInt8] {
  package func firstIndex(ofBytes needle: [UInt8]) -> Int? {
    let index = hn_find(self, count, needle, needle.count)
    return index < 0 ? nil : index
  }

  package func contains(bytes needle: [UInt8]) -> Bool { firstIndex(ofBytes: needle) != nil }
}
