import Basics
import HackerNews
import JSON

/// The search API: up to 1,000 live items a request, from an index that can lag and has gaps.
package struct Algolia: Sendable {
  package enum Selection: Equatable, Sendable {
    /// Newest first.
    case everything
    /// Stories, polls and jobs, newest first.
    case stories(minPoints: Int)
    /// Stories, polls and jobs, most points first. This needs no filter on points.
    case storiesByPoints
    /// Newest first.
    case jobs
  }

  package struct Page: Sendable {
    package let items: [Item]
    /// Whether there may be more hits than one page holds. `nbHits` is too unreliable to tell.
    package let isFull: Bool
    /// Whether some hits could not be read.
    package let hasGaps: Bool
    /// The UTC days for which another archive, serving in Algolia's place, says that it may lack hits.
    package let lackingDays: [ClosedRange<Day>]
  }

  package static let pageSize = 1000

  private static let attributes =
    "_tags,author,created_at_i,title,url,story_text,comment_text,job_text,points,num_comments,parent_id,story_id,"
    + "parts,kids,provenance"

  private let base: String
  package let service: Service

  package init(url: String, requestsAnHour: Int, concurrency: Int, timeout: Double) {
    var service = Service(name: "Algolia", concurrency: min(8, concurrency), timeout: timeout)
    service.spacing = 3600 / Double(requestsAnHour)
    service.checkURL = "\(url)/search_by_date?hitsPerPage=1"
    self.service = service
    base = url
  }

  /// A filter that Algolia will not take fails as `refused`.
  package func page(_ selection: Selection, times: ClosedRange<Int>, size: Int = pageSize) -> RemoteRequest<
    Page
  > {
    var filters = ["created_at_i>=\(times.lowerBound)", "created_at_i<\(times.upperBound + 1)"]
    if case .stories(let points) = selection, points > 1 { filters.append("points>=\(points)") }
    var url = "\(base)/\(selection == .storiesByPoints ? "search" : "search_by_date")?hitsPerPage=\(size)"
    url += "&numericFilters=\(filters.joined(separator: ",").percentEncoded())"
    url += "&attributesToRetrieve=\(Self.attributes.percentEncoded())&attributesToHighlight=none"
    if selection != .everything {
      url += "&tags=" + (selection == .jobs ? "job" : "(story,poll,job)").percentEncoded()
    }
    return RemoteRequest(service: service, url: url) { reply in
      guard reply.status != 400 else {
        throw RequestFailure(.refused, "HTTP 400" + RequestFailure.doctorsNote)
      }
      let json = try reply.json(with: "hits")
      guard let hits = json["hits"]?.elements else {
        throw RequestFailure.unexpected("the reply has no hits")
      }
      let items = hits.compactMap(Item.init(algolia:)).map(reply.attributed)
      let capacity = min(size, max(1, json["hitsPerPage"]?.integer ?? size))
      let lacking =
        json["lackingDays"]?.elements?.map { try? LocalCalendar(now: 0).days($0.string ?? "") } ?? []
      return Page(
        items: items, isFull: hits.count >= capacity,
        hasGaps: items.count < hits.count || lacking.contains(nil), lackingDays: lacking.compactMap(\.self))
    }
  }

  /// One item, without its replies; nil if it is not indexed.
  package func item(_ id: Int) -> RemoteRequest<Item?> {
    RemoteRequest(service: service, url: "\(base)/items/\(id)") { reply in
      guard reply.status != 404 || reply.isNotArchived else { return nil }
      guard let item = Item(algolia: try reply.json(with: "item \(id)")), item.id == id else {
        throw RequestFailure.unexpected("the reply is not item \(id)")
      }
      // A removed item was once a stub without an author.
      return item.by == nil ? nil : reply.attributed(item)
    }
  }
}
