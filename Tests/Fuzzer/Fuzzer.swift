import FuzzTargets
import Platform

private let target = FuzzTarget(rawValue: CurrentProcess.environment["HNARCHIVE_FUZZ"] ?? "")

@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ start: UnsafePointer<UInt8>, _ count: Int) -> CInt {
  guard let target else { fatalError("HNARCHIVE_FUZZ must name a target") }
  if let violation = target.violation(by: Array(UnsafeBufferPointer(start: start, count: count))) {
    fatalError(violation)
  }
  return 0
}
