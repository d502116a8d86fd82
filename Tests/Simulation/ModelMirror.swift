import HackerNews
import Support

/// Another archive that answers in the place of both APIs.
struct ModelMirror {
  enum Filling: CaseIterable {
    case sync, dump, frozenDump, foreignDump
  }

  /// How many of the lowest ids a foreign dump has taken. They all have items.
  static let foreignCount = 5

  /// The site time at which it was last filled.
  let asOf: Int
  let filling: Filling

  init(siteTime: Int, using random: inout Seeded) {
    asOf = siteTime - random.pick([600, 3 * hour, day, 4 * day])
    filling = random.pick([.sync] + Filling.allCases)
  }

  func isForeign(_ id: Int) -> Bool { filling == .foreignDump && id <= Self.foreignCount }

  func item(_ id: Int, of site: ModelSite) -> Item? {
    let item =
      isForeign(id)
      ? ModelSite.foreignStory(id, scrapedAt: asOf)
      : filling == .sync
        ? site.item(id, at: asOf) : site.dumped(id, at: asOf, isFrozen: filling == .frozenDump)
    return item?.with { $0.provenance = Provenance(filling == .sync ? .firebase : .dump, readAt: asOf) }
  }
}
