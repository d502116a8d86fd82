import HackerNews

/// What filters ask about an item, other than its words and names.
@usableFromInline package struct ItemFacts: Equatable {
  /// A change to `cell` or to `LiveCounts` needs a new version.
  static let version = 1
  /// Every time zone's days begin on a quarter of an hour.
  package static let quarter = 900

  package let id: Int
  /// From a cell, the time is known only to the quarter of an hour.
  package private(set) var times: ClosedRange<Int>?
  package private(set) var isComment = false
  package private(set) var isTopLevel = false
  /// A comment's story, where known.
  package private(set) var story: Int?
  /// Both are 0 for a comment.
  package private(set) var points = 0
  package private(set) var comments = 0

  package init(_ item: Item) {
    id = item.id
    times = item.time.map { $0...$0 }
    isComment = item.isComment
    isTopLevel = item.isTopLevel
    story = isComment ? item.story : nil
    points = isComment ? 0 : item.points
    comments = isComment ? 0 : item.commentCount
  }
}

/// From the top, a cell's bits are: 10 for the id's place in its block, 22 for the quarter of an hour, one each for
/// "comment" and "top level", and 30 for either the distance to the story or the points and comments.
extension ItemFacts {
  /// So many cells fit in one page.
  @inlinable package static var idsPerBlock: Int { 1000 }
  @inlinable package static var distanceBias: Int { 1 << 29 }

  @inlinable package static func place(of cell: UInt64) -> Int { Int(cell >> 54) }

  /// Nil unless it is a comment whose story is known.
  @inlinable package static func story(inCell cell: UInt64, id: Int) -> Int? {
    let biasedDistance = Int(cell & (1 << 30 - 1))
    return cell & 1 << 31 == 0 || biasedDistance == 0 ? nil : id - (biasedDistance - distanceBias)
  }

  package init(cell: UInt64, id: Int) {
    func field(at shift: UInt64, bits: UInt64) -> Int { Int((cell >> shift) & (1 << bits - 1)) }
    self.id = id
    let start = field(at: 32, bits: 22) * Self.quarter
    times = start...(start + Self.quarter - 1)
    isComment = field(at: 31, bits: 1) == 1
    isTopLevel = field(at: 30, bits: 1) == 1
    if isComment {
      story = Self.story(inCell: cell, id: id)
    } else {
      points = field(at: 15, bits: 15)
      comments = field(at: 0, bits: 15)
    }
  }

  /// Nil if a value does not fit. Such an item is read instead.
  var cell: UInt64? {
    guard let quarters = times.map({ $0.lowerBound / Self.quarter }), (0..<1 << 22).contains(quarters),
      let rest = isComment ? storyField : countsField
    else { return nil }
    let flags = (isComment ? 2 : 0) | (isTopLevel ? 1 : 0)
    return UInt64(id % Self.idsPerBlock) << 54 | UInt64(quarters << 32 | flags << 30 | rest)
  }

  private var storyField: Int? {
    guard let story else { return 0 }
    let biasedDistance = id - story + Self.distanceBias
    return (1..<1 << 30).contains(biasedDistance) ? biasedDistance : nil
  }

  private var countsField: Int? {
    let fitting = 0..<1 << 15
    return fitting.contains(points) && fitting.contains(comments) ? points << 15 | comments : nil
  }
}
