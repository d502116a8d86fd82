/// What the archive has to read about a story.
package struct Holding: Equatable, Sendable {
  package enum Thread: Sendable {
    case whole, partial, missing
  }

  package var thread = Thread.whole
  package var hasArticle = false
  /// Unread comments that have arrived since the last visit.
  package var newComments = 0

  package init() {}
}
