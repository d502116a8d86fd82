import Basics
import Embedding
import JSON
import Platform
import Upstream

/// The model's files.
extension Services {
  package var modelFolder: String { modelSource.folder.path }

  package func loadModel() throws { _ = try modelSource.model() }

  /// A text's tokens and its vector.
  package func embedding(of text: String) throws -> JSONObject {
    let model = try modelSource.model()
    let vector = try model.vectors(of: [text]).flatMap(\.numbers).map(Double.init)
    return ["text": text, "tokens": model.tokens(of: text), "vector": vector]
  }

  /// Copies the files from a folder, or downloads those that are missing. It says so before it calls `willStart`.
  func installModel(from folder: String?, willStart: () throws -> Void) throws {
    try Model.requireLibrary()
    if let folder, !Files.isFolder(folder) {
      throw Failure("--model-dir needs a folder, and \(folder) is none")
    }
    let files = folder == nil ? modelSource.folder.neededFiles : ModelFile.all
    let source =
      folder.map { "Copying \(Model.name) from \($0)" }
      ?? "Downloading \(Model.name) from \(settings.huggingFaceURL)"
    if !files.isEmpty { hint("\(source): \(files.reduce(0) { $0 + $1.size }.asSize), into \(modelFolder).") }
    try willStart()
    for file in files { try folder.map { try copy(file, from: $0) } ?? download(file) }
  }

  /// The branch may move on from the files that we know, but a mirror may have nothing else.
  private func download(_ file: ModelFile) throws {
    do {
      try download(file, at: Model.commit)
    } catch let failure as Failure where failure.description.cut(at: "HTTP 404") != nil {
      try download(file, at: "main")
    }
  }

  private func download(_ file: ModelFile, at revision: String) throws {
    let url = "\(settings.huggingFaceURL)/\(Model.name)/resolve/\(revision)/\(file.name)"
    // A page that comes in a file's place is named by its checksum, not cut off as too large.
    let download = Download(
      url: url, sizeLimit: file.size + (1 << 20), stallSeconds: settings.seconds(.timeout))
    let bytes: [UInt8]
    do {
      bytes = try download.bytes(onProgress: { count in
        options.onProgress(
          WorkProgress("Downloading \(file.name)", done: count / 1000, of: file.size / 1000, unit: "kB"))
      })
    } catch let failure as Failure {
      throw Failure(
        "\(failure); try again, or get the files in another way and give --model-dir", kind: failure.kind)
    }
    try bytes.withUnsafeBytes { try modelSource.folder.install($0, as: file, from: url) }
  }

  private func copy(_ file: ModelFile, from folder: String) throws {
    let path = (folder.removingSuffix("/") ?? folder) + "/" + file.name
    try MappedFile(path: path).withBytes { try modelSource.folder.install($0, as: file, from: path) }
  }
}
