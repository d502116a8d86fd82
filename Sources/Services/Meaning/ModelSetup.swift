import Basics
import Embedding
import Platform
import Settings
import Upstream

/// Getting the model's files.
extension Services {
  package var modelHub: String {
    let hub = settings.environment["HF_ENDPOINT"]?.trimmed.nonEmpty ?? "https://huggingface.co"
    return hub.removingSuffix("/") ?? hub
  }

  package func download(_ file: ModelFile) throws {
    let url = "\(modelHub)/\(Model.name)/resolve/main/\(file.name)"
    // A page that comes in a file's place is named by its checksum, not cut off as too large.
    let download = Download(
      url: url, sizeLimit: file.size + (1 << 20), stallSeconds: settings.seconds(.timeout))
    let bytes: [UInt8]
    do {
      bytes = try download.bytes { count in
        options.onProgress(
          Progress("Downloading \(file.name)", done: count / 1000, of: file.size / 1000, unit: "kB"))
      }
    } catch let failure as Failure {
      throw Failure(
        "\(failure); try again, or get the files in another way and give --model-dir", kind: failure.kind)
    }
    try bytes.withUnsafeBytes { try modelSource.folder.install($0, as: file, from: url) }
  }

  package func copy(_ file: ModelFile, from folder: String) throws {
    let path = (folder.removingSuffix("/") ?? folder) + "/" + file.name
    try MappedFile(path: path).withBytes { try modelSource.folder.install($0, as: file, from: path) }
  }
}
