import Archive
import Basics
import Embedding
import HackerNews
import SearchText

/// Finds the stories whose titles mean what a query does, and says how near other stories are.
struct MeaningSearch {
  /// The model cannot be had. The search then goes on without it.
  struct Unavailable: Error {
    let reason: String
  }

  private static let nearestCount = 300
  /// A filter that passes up to so many stories has them all compared. For any other, so many of the nearest are tried.
  private static let filteredCount = 5000
  private static let filterBudget = 20000
  /// How many of the stories that words have found, and that have no vector, are embedded on the spot.
  private static let spotCount = 40
  private static let rerankedCount = 30
  /// What a comment's similarity counts, beside its fit.
  private static let commentWeight = 1.0

  private let index: MeaningIndex
  private let source: ModelSource
  private let cache: SearchCache
  private let text: String
  private let pending: PendingVectors

  /// Starts on the query's vector. Nil if search by meaning is off, has nothing yet, or cannot read the query.
  init?(_ query: Query, source: ModelSource?, cache: SearchCache) throws {
    guard let source, let index = try MeaningIndex(in: cache.connection) else { return nil }
    do { try index.requireOurModel() } catch { throw Unavailable(reason: error.description) }
    guard index.centre != nil else { return nil }
    self.index = index
    self.source = source
    self.cache = cache
    let words = query.clauses.filter { !$0.soughtPhrases.isEmpty }.map(\.wording)
    text = words.joined(separator: " ")
    // To the model, all emoji and most other scripts look alike.
    guard text.utf8.contains(where: \.isLetter) else { return nil }
    pending = try source.startEmbedding([text])
  }

  /// The similarity that a story needs in order to be listed by meaning alone, and to be close. Some title is always
  /// fairly near to random letters, which show by the many pieces that the model cuts them into.
  var bars: (listed: Double, close: Double) {
    let pieceCount = ((try? source.model().tokens(of: text).count) ?? 0) - 2
    return pieceCount > 2 * FoldedText(text).words.count + 1 ? (0.6, 0.6) : (0.3, 0.45)
  }

  /// The similarities of the nearest stories that pass the clauses, and of the `found` ones, which come best first.
  /// One that has no vector may be left out.
  func similarities(passing clauses: [Query.Clause], visibility: Visibility, found: [Item]) throws -> [Int:
    Double]
  {
    let query = try wait(for: pending)[0]
    let stored = try found.compactMap { try index.cell(of: $0.id) }
    let storedIds = Set(stored.map(\.id))
    let others = found.prefix(Self.spotCount).filter { !storedIds.contains($0.id) }.map {
      ($0.id, $0.plainTitle ?? "")
    }
    var spotSigns: [String: [UInt8]] = [:]
    for (_, title) in others { spotSigns[title] = cache.spotSigns[title] }
    let unknown = others.map(\.1).uniqued.filter { spotSigns[$0] == nil }
    let onTheSpot = try unknown.isEmpty ? nil : source.startEmbedding(unknown)
    let near = try nearest(to: query, passing: clauses, visibility: visibility)
    for (title, vector) in zip(unknown, try onTheSpot.map(wait) ?? []) {
      spotSigns[title] = cache.spotSigns.value(for: title) { vector.signs }
    }
    let signs = (stored + near).map { ($0.id, $0.signs) } + others.map { ($0, spotSigns[$1] ?? []) }
    return Dictionary(signs.map { ($0, query.similarity(toSigns: $1)) }) { first, _ in first }
  }

  /// The comments, of which the best few are put in a new order by how near they are too.
  func reranked(_ rated: [RatedComment]) throws -> [RatedComment] {
    let best = rated.prefix(Self.rerankedCount)
    guard !best.isEmpty else { return rated }
    let query = try wait(for: pending)[0]
    let vectors = try wait(for: source.startEmbedding(best.map { Markup.plainLine($0.comment.text ?? "") }))
    let similarities = vectors.map(query.similarity(to:))
    // None of them falls behind the others, of which the model has not been asked.
    let least = similarities.min() ?? 0
    var raised = rated
    for (place, similarity) in similarities.enumerated() {
      raised[place].score += Self.commentWeight * (similarity - least)
    }
    return raised.bestFirst
  }

  private func nearest(to query: Vector, passing clauses: [Query.Clause], visibility: Visibility) throws
    -> [MeaningCell]
  {
    guard !clauses.isEmpty else { return try nearestOfAll(Self.nearestCount, to: query) }
    let passing = try Scan(clauses, in: .storiesByPoints, visibility: visibility, cache: cache)
      .run(limit: Self.filteredCount, budget: Self.filterBudget)
    var listed = NearestCells(Self.nearestCount, to: query)
    try passing.ids.flatMap { try index.cell(of: $0)?.bytes ?? [] }.withUnsafeBytes { listed.look(at: $0) }
    var cells = listed.cells.map(MeaningCell.init)
    guard passing.stoppedAt != nil || passing.rowids.count == Self.filteredCount else { return cells }
    let matcher = try Matcher(clauses, cache: cache)
    for cell in try nearestOfAll(Self.filteredCount, to: query) where cells.count < 2 * Self.nearestCount {
      guard let story = try cache.connection.stored(cell.id)?.item else { continue }
      if try matcher.matches(Candidate(story)) { cells.append(cell) }
    }
    return cells
  }

  private func nearestOfAll(_ count: Int, to query: Vector) throws -> [MeaningCell] {
    if cache.signsCopy?.label != index.copyLabel { cache.signsCopy = SignsCopy(of: index) }
    return try index.nearestCells(count, to: query, using: cache.signsCopy)
  }

  private func wait(for vectors: PendingVectors) throws -> [Vector] {
    switch try vectors.wait(checkForStop: cache.connection.checkForInterrupt) {
    case .success(let vectors): return vectors.compactMap { index.centre.map($0.centred) }
    case .failure(let error): throw Unavailable(reason: "\(error)")
    }
  }
}

extension Query.Clause {
  /// As it was typed if it is one bare word, so that the model sees "C++" and "don't".
  fileprivate var wording: String {
    isBare && !source.isEmpty && !source.contains(" ") && !source.contains("*")
      ? source : soughtPhrases.flatMap(\.words).joined(separator: " ")
  }
}
