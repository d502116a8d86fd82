import Basics
import JSON
import Platform

/// MiniLM's six layers. It is `@unchecked Sendable` because its pointers lead into a mapping that is only read.
struct Transformer: @unchecked Sendable {
  private struct Layer {
    let query, key, value, attentionOutput, attentionNorm, expansion, contraction, outputNorm: Affine
  }

  static let width = 384
  private static let expandedWidth = 1536
  private static let headWidth = 32
  private static let layerCount = 6

  private let file: MappedFile
  private let words, positions, tokenTypes: Floats
  private let inputNorm: Affine
  private let layers: [Layer]

  /// Takes a safetensors file whose checksum is right, so that its shapes need no checking.
  init(_ file: MappedFile) throws {
    let bytes = file.withBytes(\.self)
    let dataStart = 8 + Int(UInt64(littleEndian: bytes.loadUnaligned(as: UInt64.self)))
    var places: [String: [Int]] = [:]
    try JSONValue(parsing: Array(bytes[8..<dataStart])).forEachMember { name, tensor in
      places[name] = tensor["data_offsets"]?.elements?.compactMap(\.integer)
    }
    func tensor(_ name: String) throws -> Floats {
      guard let ends = places[name] else { throw Failure("the model has no \(name)") }
      return UnsafeRawBufferPointer(rebasing: bytes[dataStart + ends[0]..<dataStart + ends[1]]).bindMemory(
        to: Float.self)
    }
    func affine(_ name: String) throws -> Affine {
      Affine(weights: try tensor(name + ".weight"), biases: try tensor(name + ".bias"))
    }
    self.file = file
    words = try tensor("embeddings.word_embeddings.weight")
    positions = try tensor("embeddings.position_embeddings.weight")
    tokenTypes = try tensor("embeddings.token_type_embeddings.weight")
    inputNorm = try affine("embeddings.LayerNorm")
    layers = try (0..<Self.layerCount).map { number in
      func part(_ name: String) throws -> Affine { try affine("encoder.layer.\(number).\(name)") }
      return try Layer(
        query: part("attention.self.query"), key: part("attention.self.key"),
        value: part("attention.self.value"), attentionOutput: part("attention.output.dense"),
        attentionNorm: part("attention.output.LayerNorm"), expansion: part("intermediate.dense"),
        contraction: part("output.dense"), outputNorm: part("output.LayerNorm"))
    }
  }

  /// The sum of each text's tokens' final states. The texts stand end to end, with no padding.
  func sums(of texts: [[Int]], isAbandoned: () -> Bool) -> [[Float]]? {
    let ends = texts.reduce(into: [0]) { ends, text in ends.append(ends[ends.count - 1] + text.count) }
    let spans = zip(ends, ends.dropFirst()).map { $0..<$1 }
    let states = input(for: texts, at: spans)
    let (queries, keys, values, mixed) = (states.blank(), states.blank(), states.blank(), states.blank())
    let expanded = Matrix(count: states.count, width: Self.expandedWidth)
    for layer in layers {
      guard !isAbandoned() else { return nil }
      for (rows, affine) in [(queries, layer.query), (keys, layer.key), (values, layer.value)] {
        rows.clear()
        rows.add(affine, of: states)
      }
      for span in spans {
        for start in stride(from: 0, to: Self.width, by: Self.headWidth) {
          mixed.attend(
            among: span, columns: start..<start + Self.headWidth, queries: queries, keys: keys, values: values
          )
        }
      }
      states.add(layer.attentionOutput, of: mixed)
      states.normalize(by: layer.attentionNorm)
      expanded.clear()
      expanded.add(layer.expansion, of: states)
      expanded.activate()
      states.add(layer.contraction, of: expanded)
      states.normalize(by: layer.outputNorm)
    }
    return spans.map { span in (0..<Self.width).map { column in span.reduce(0) { $0 + states[$1][column] } } }
  }

  private func input(for texts: [[Int]], at spans: [Range<Int>]) -> Matrix {
    func row(_ number: Int, of table: Floats) -> Floats {
      Floats(rebasing: table[number * Self.width..<(number + 1) * Self.width])
    }
    let states = Matrix(count: spans.last?.upperBound ?? 0, width: Self.width)
    for (text, span) in zip(texts, spans) {
      for (position, token) in text.enumerated() {
        for part in [row(token, of: words), row(position, of: positions), row(0, of: tokenTypes)] {
          states.add(part, to: span.lowerBound + position)
        }
      }
    }
    states.normalize(by: inputNorm)
    return states
  }
}

extension Matrix {
  fileprivate func blank() -> Matrix { Matrix(count: count, width: width) }
}
