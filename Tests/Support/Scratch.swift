import Foundation

package let projectRoot = URL(fileURLWithPath: #filePath + "/../../..").standardized.path

package func fixture(_ name: String) -> String { "\(projectRoot)/Fixtures/\(name)" }

package func contents(of path: String) throws -> String {
  String(decoding: try bytes(of: path), as: UTF8.self)
}

package func bytes(of path: String) throws -> [UInt8] {
  Array(try Data(contentsOf: URL(fileURLWithPath: path)))
}

package func files(in folder: String) throws -> [String] {
  try FileManager.default.contentsOfDirectory(atPath: folder).sorted()
}

/// A temporary folder that lasts as long as this object.
package final class Scratch: Sendable {
  package let folder = NSTemporaryDirectory() + "hnarchive-test-" + UUID().uuidString

  package init() throws {
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
  }

  deinit { try? FileManager.default.removeItem(atPath: folder) }

  package func path(_ name: String) -> String { folder + "/" + name }

  @discardableResult package func write(_ name: String, _ text: String) throws -> String {
    try write(name, bytes: Array(text.utf8))
  }

  @discardableResult package func write(_ name: String, bytes: [UInt8]) throws -> String {
    let url = URL(fileURLWithPath: path(name))
    try FileManager.default.createDirectory(
      at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
    try Data(bytes).write(to: url)
    return path(name)
  }
}
