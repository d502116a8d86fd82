import Basics
import Platform

/// A service's answer, or the first part of one that is too long to hold at once.
package struct Page<Row: Sendable>: Sendable {
  package var rows: [Row] = []
  /// How many items the user's mutes kept off this page.
  package var mutedCount = 0
  /// What the user should know about these rows. What concerns the whole answer is on its last page.
  package var notices: [Notice] = []
  /// Reads the page after this one, which may have no rows. Nil on the last page.
  package var next: (@Sendable () throws(ServiceError) -> Page<Row>)?

  package static var empty: Page { Page() }

  /// Drops the rows past a limit, and says so if there were any.
  package mutating func cut(at limit: Int) {
    guard rows.count > limit else { return }
    rows.removeLast(rows.count - limit)
    noteCut()
  }

  mutating func noteCut() {
    if !notices.contains(.mayHaveMore(nextOffset: nil)) { notices.append(.mayHaveMore(nextOffset: nil)) }
  }

  /// Visits this page and then each that follows. No connection is held in between.
  package func forEachPage(_ visit: (Page) throws -> Void) throws {
    var current: Page? = self
    while let page = current {
      try visit(page)
      current = try page.next?()
    }
  }

  /// Like `forEachPage`, while another thread reads the pages that follow.
  package func forEachPageReadingAhead(_ visit: (Page) throws -> Void) throws {
    let pages = Channel<Result<Page, any Error>>(capacity: 1)
    let reader = try Worker {
      defer { pages.close() }
      do {
        var current: Page? = self
        while let page = current, pages.send(.success(page)) { current = try page.next?() }
      } catch {
        pages.send(.failure(error))
      }
    }
    defer {
      pages.close()
      reader.join()
    }
    while let page = pages.receive() { try visit(try page.get()) }
  }

  /// Adds the page that follows to this one. Returns false if there is none.
  package mutating func takeNext() throws(ServiceError) -> Bool {
    guard let page = try next?() else { return false }
    rows += page.rows
    mutedCount += page.mutedCount
    notices += page.notices
    next = page.next
    return true
  }

  /// This page and all that follow, as one.
  package func whole() throws(ServiceError) -> Page {
    var whole = self
    while try whole.takeNext() {}
    return whole
  }
}

extension Int {
  /// A limit that tells whether this one cuts a list.
  var andOneMore: Int { self == .max ? self : self + 1 }
}
