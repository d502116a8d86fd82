import Archive
import SearchText

/// Decides a clause from an item's facts, which in id order cost a twentieth of reading the item.
struct FactFilter {
  private var terms: [(test: FactTest, isNegated: Bool)] = []

  /// Nil if the facts cannot decide one of the clause's alternatives.
  init?(_ clause: Query.Clause, in index: SearchIndex, cache: SearchCache) throws {
    for term in clause.terms {
      guard let test = try term.condition.kind.factTest(in: index, cache: cache) else { return nil }
      terms.append((test, term.isNegated))
    }
  }

  func passes(_ facts: ItemFacts) throws -> Bool { try terms.contains { try $0.test(facts) != $0.isNegated } }
}
