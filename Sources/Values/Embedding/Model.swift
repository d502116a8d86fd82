import Basics
import CNumerics
import Platform

/// A small sentence model. Any number of threads may use it at once.
package final class Model: Sendable {
  package static let name = "sentence-transformers/all-MiniLM-L6-v2"
  /// The one that has the files with our checksums.
  package static let commit = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
  /// Enough for BLAS to be at its best, and few enough for the states to stay in the processor's cache.
  private static let textsPerBatch = 24

  private let tokenizer: Tokenizer
  private let transformer: Transformer

  init(in folder: ModelFolder) throws {
    try Self.requireLibrary()
    tokenizer = Tokenizer(vocabulary: try folder.checked(.vocabulary).withBytes(Array.init))
    transformer = try Transformer(try folder.checked(.weights))
  }

  package static func requireLibrary() throws(Failure) {
    guard hn_blas_is_there() else {
      throw Failure(
        "the model needs OpenBLAS; install the package libopenblas0 on Debian or Ubuntu, else openblas")
    }
  }

  package func tokens(of text: String) -> [Int] { tokenizer.tokens(of: text) }

  /// Once `isAbandoned` returns true, it returns fewer vectors than there are texts.
  package func vectors(of texts: [String], isAbandoned: @escaping @Sendable () -> Bool = { false }) throws
    -> [Vector]
  {
    let threadCount = CurrentProcess.usefulThreadCount
    let size = ((texts.count + threadCount - 1) / threadCount).clamped(to: 4...Self.textsPerBatch)
    let batches = try texts.chunks(of: size).map(onThreads: threadCount) { [self] batch in
      transformer.sums(of: batch.map(tokens), isAbandoned: isAbandoned)?.map(Vector.init(directionOf:))
    }
    return batches.prefix { $0 != nil }.flatMap { $0 ?? [] }
  }
}

/// Loads the model when it is first needed, and again if its files change.
package final class ModelSource: Sendable {
  package let folder: ModelFolder
  private let loaded = Locked<(model: Model, stamps: [FileStamp?])?>(nil)

  package init(folder: ModelFolder) { self.folder = folder }

  package func model() throws -> Model {
    try loaded.withLock { loaded in
      Result {
        let stamps = folder.stamps
        if let loaded, loaded.stamps == stamps { return loaded.model }
        loaded = nil
        let model = try Model(in: folder)
        loaded = (model, stamps)
        return model
      }
    }.get()
  }

  /// Loads and runs the model on another thread, so that the caller can do other work, or give up at once.
  package func startEmbedding(_ texts: [String]) throws -> PendingVectors {
    let outcome = Channel<Result<[Vector], any Error>>()
    _ = try Worker { [self] in outcome.send(Result { try model().vectors(of: texts) { outcome.isClosed } }) }
    return PendingVectors(outcome: outcome)
  }
}

/// The work is abandoned when this is let go of.
package final class PendingVectors {
  private let outcome: Channel<Result<[Vector], any Error>>

  fileprivate init(outcome: Channel<Result<[Vector], any Error>>) { self.outcome = outcome }

  deinit { outcome.close() }

  /// Calls `checkForStop` every millisecond or so.
  package func wait(checkForStop: () throws -> Void) rethrows -> Result<[Vector], any Error> {
    while true {
      if let result = outcome.receiveAll(waiting: 0.0005).first { return result }
      try checkForStop()
    }
  }
}
