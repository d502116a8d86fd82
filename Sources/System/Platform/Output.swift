import Basics
import CPlatform

/// Thrown when the reader of the output has gone away, which is no failure.
package struct ClosedPipe: Error {}

/// Buffered writing to a file descriptor.
package final class Output {
  package let descriptor: Int32
  private let name: String
  private var buffer: [UInt8] = []

  package init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
  }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  package var columns: Int? {
    let columns = Int(hn_terminal_columns(descriptor))
    return columns > 0 ? columns : nil
  }

  package var rows: Int? {
    let rows = Int(hn_terminal_rows(descriptor))
    return rows > 0 ? rows : nil
  }

  package func write(_ bytes: some Sequence<UInt8>) throws {
    buffer.append(contentsOf: bytes)
    if buffer.count >= 1 << 16 { try flush() }
  }

  package func line(_ bytes: [UInt8]) throws {
    buffer.append(contentsOf: bytes)
    try write(CollectionOfOne(10))
  }

  package func line(_ text: String = "") throws {
    buffer.append(text: text)
    try write(CollectionOfOne(10))
  }

  package func flush() throws {
    defer { buffer.removeAll(keepingCapacity: true) }
    var written = 0
    while written < buffer.count {
      let count = buffer[written...].withUnsafeBytes { writeDescriptor(descriptor, $0) }
      if count >= 0 {
        written += count
      } else if errno == EPIPE {
        throw ClosedPipe()
      } else if errno == EAGAIN {
        var wanted = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
        poll(&wanted, 1, -1)
      } else if errno != EINTR {
        throw Failure.system("cannot write \(name)")
      }
    }
  }
}

private func writeDescriptor(_ descriptor: Int32, _ bytes: UnsafeRawBufferPointer) -> Int {
  write(descriptor, bytes.baseAddress, bytes.count)
}
