import Basics
import Documents
import SearchText
import Services

/// Makes the addresses of a search with one filter more or less.
struct QueryEditor {
  /// A query has no use for two of one kind, so a new one replaces the old.
  enum Kind {
    case site, author, type, points, time
  }

  private let clauses: [Query.Clause]
  private let address: Address
  /// Whether the last word may go on, and so has to stay last.
  private let isOpenEnded: Bool

  /// Nil if the query cannot be read.
  init?(_ request: SearchRequest, in visit: Visit) {
    let isUnfinished = request.stage != .finished
    guard let query = try? Query(parsing: request.text, calendar: visit.calendar, isUnfinished: isUnfinished)
    else { return nil }
    clauses = query.clauses.filter { !$0.source.isEmpty }
    isOpenEnded = isUnfinished && request.text.last?.isWhitespace == false && clauses.last?.isFilter == false
    address = visit.address.without(.after, .offset, .count).with(.prefix, isOpenEnded ? "1" : nil)
  }

  /// Each filter, as a link that takes it off.
  var chips: HTML {
    let links = clauses.indices.filter { clauses[$0].isFilter }.map { position -> HTML in
      var rest = clauses.map(\.source)
      let source = rest.remove(at: position)
      return #"<a href="\#(address(of: rest))" aria-label="Take off \#(source)">\#(source)</a>"#
    }
    return "\(if: !links.isEmpty, #"<p class="chips">\#(links)</p>"#)"
  }

  /// As it is written in the query.
  func filter(of kind: Kind) -> String? { clauses.last { $0.kind == kind }?.source }

  /// Without a filter, the query has none of that kind.
  func address(with filter: String?, as kind: Kind) -> Address {
    var sources = clauses.filter { $0.kind != kind }.map(\.source)
    if let filter { sources.insert(filter, at: sources.count - (isOpenEnded ? 1 : 0)) }
    return address(of: sources)
  }

  private func address(of sources: [String]) -> Address {
    address.with(.query, sources.joined(separator: " ").nonEmpty)
  }
}

extension Query.Clause {
  fileprivate var isFilter: Bool {
    !mentions { condition in
      switch condition {
      case .text, .never: true
      default: false
      }
    }
  }

  fileprivate var kind: QueryEditor.Kind? {
    guard let term = onlyTerm, !term.isNegated else { return nil }
    return switch term.condition {
    case .site: .site
    case .author: .author
    case .type: .type
    case .points: .points
    case .time: .time
    default: nil
    }
  }
}
