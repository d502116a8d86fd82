import Basics
import Checksums
import Platform

package struct ModelFile: Sendable {
  package let name: String
  package let size: Int
  fileprivate let sha256: String

  static let weights = ModelFile(
    name: "model.safetensors", size: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db")
  static let vocabulary = ModelFile(
    name: "vocab.txt", size: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3")
  package static let all = [vocabulary, weights]

  /// What is wrong with these bytes, if they are not the file's.
  fileprivate func fault(in bytes: UnsafeRawBufferPointer) -> String? {
    guard bytes.count == size else { return "it has \(bytes.count.counting("byte")), not \(size.grouped)" }
    let found = SHA256.digest(of: bytes).hexadecimal
    return found == sha256
      ? nil : "its SHA-256 checksum starts with \(found.prefix(12)), not \(sha256.prefix(12))"
  }
}

/// Where the model's files are kept, for all of a user's archives.
package struct ModelFolder: Sendable {
  package let path: String

  package init(inCache cache: String) { path = cache + "/" + (Model.name.cut(at: "/")?.after ?? Model.name) }

  var stamps: [FileStamp?] { ModelFile.all.map { FileStamp(path: path(of: $0)) } }

  /// The files that are missing or damaged. It reads them all.
  package var neededFiles: [ModelFile] {
    ModelFile.all.filter { (try? checked($0, isThorough: true)) == nil }
  }

  /// Keeps the bytes, if they are the file's. `origin` is where they came from.
  package func install(_ bytes: UnsafeRawBufferPointer, as file: ModelFile, from origin: String) throws {
    if let fault = file.fault(in: bytes) {
      throw Failure("\(origin) is not the \(file.name) of \(Model.name): \(fault)")
    }
    try Files.createFolder(path)
    try Files.write(path(of: file)) { output in
      for start in stride(from: 0, to: bytes.count, by: 1 << 20) {
        try output.write(bytes[start...].prefix(1 << 20))
      }
    }
  }

  /// Reading all of the weights would take longer than a search, so a note tells whether they have changed since.
  func checked(_ file: ModelFile, isThorough: Bool = false) throws -> MappedFile {
    let advice = "'hnarchive meaning enable' gets it"
    let path = path(of: file)
    guard let stamp = FileStamp(path: path) else { throw Failure("\(path) is missing; \(advice)") }
    let mapped = try MappedFile(path: path)
    let notePath = path + ".checked"
    let note = Array("\(file.sha256) \(stamp)\n".utf8)
    let isNoted = (try? Files.read(notePath)) == note
    guard isThorough || !isNoted else { return mapped }
    if let fault = mapped.withBytes(file.fault) {
      try? Files.remove(notePath)
      throw Failure("\(path) is damaged (\(fault)); \(advice)")
    }
    if !isNoted { try? Files.write(notePath) { try $0.write(note) } }
    return mapped
  }

  private func path(of file: ModelFile) -> String { path + "/" + file.name }
}
