import HackerNews
import Support
import Testing

struct MergeRuleTests {
  let story = Item.story(1, "Real title", score: 10, kids: [3, 2]).with {
    ($0.url, $0.text) = ("https://a.example", "Real")
  }

  /// The stored copy was read at 100. The offered one is first-hand, unless it was `readAt` some time.
  func merge(_ old: Item, _ stored: Source, with new: Item, _ offered: Source, readAt: Int? = nil) -> Item? {
    let rule = MergeRule(
      stored: Provenance(stored, readAt: 100), offered: Provenance(offered, readAt: readAt ?? 50),
      isFirstHand: readAt == nil, now: 300)
    return rule.merge(old, with: new)?.item
  }

  @Test func firebaseDecidesStateButWhatItWithholdsIsKept() throws {
    let flagged = Item(id: 1).with {
      ($0.dead, $0.title, $0.text, $0.score) = (true, "[flagged]", "[dead]", 4)
    }
    let merged = try #require(merge(story, .firebase, with: flagged, .firebase))
    #expect(merged == story.with { ($0.dead, $0.score, $0.kids) = (true, 4, nil) })
    #expect(merge(merged, .firebase, with: story, .firebase) == story)
  }

  @Test(arguments: [Source.algolia, .dump])
  func othersNeverOverrideFirebase(source: Source) {
    let other = Item.story(1, "Other", score: 50, kids: [9]).with {
      ($0.dead, $0.parent, $0.descendants) = (true, 5, 3)
    }
    #expect(
      merge(story, .firebase, with: other, source) == story.with { ($0.score, $0.descendants) = (50, 3) })
    #expect(merge(story, .firebase, with: other.with { $0.score = 2 }, source)?.score == 10)
  }

  @Test func whatAnAuthorRemovedGoesAndIsNotFilledBackIn() {
    let bare = story.with { ($0.url, $0.text) = (nil, nil) }
    #expect(merge(story, .firebase, with: bare, .firebase) == bare)
    #expect(merge(bare, .firebase, with: story, .dump) == bare)
  }

  @Test func delayedTextIsReplacedAndNeverComesBack() {
    let (delayed, real) = (Item.comment(2, on: 1, "[delayed]"), Item.comment(2, on: 1, "Words"))
    #expect(merge(delayed, .firebase, with: real, .algolia) == real)
    #expect(merge(real, .firebase, with: delayed, .firebase) == real)
  }

  @Test(arguments: Source.allCases)
  func noOtherArchiveBringsErasedWordsBack(source: Source) {
    let erased = story.with { $0.deleted = true }.redacted
    #expect(merge(erased, .firebase, with: story, source, readAt: 200) == erased)
    #expect(merge(erased, .firebase, with: story, .algolia) == erased)
  }

  @Test(arguments: [Source.algolia, .firebase])
  func anOlderCopyTakesNothingBack(source: Source) {
    let older = Item.story(1, "First title", score: 40, kids: [2])
    #expect(merge(story, source, with: older, source, readAt: 99) == story)
    #expect(merge(story, source, with: older, source, readAt: 101)?.title == "First title")
  }

  @Test(arguments: [
    Item.comment(1, on: 9), .story(1, "Another", time: mayDay + 3 * day),
    Item.story(1, "Another", time: mayDay + 1).with { $0.by = "other" },
  ])
  func anotherItemIsNeverBlendedIn(foreign: Item) {
    for source in Source.allCases { #expect(merge(story, source, with: foreign, .dump) == nil) }
    #expect(merge(foreign, .dump, with: story, .algolia) == story)
    #expect(merge(foreign, .algolia, with: story, .firebase) == story)
  }

  @Test func aNewNameAZoneOrTheTimeOfAScrapeDoesNotMakeAnotherItem() {
    #expect(!story.contradicts(story.with { ($0.by, $0.title) = ("renamed", "Retitled") }))
    #expect(
      !story.contradicts(story.with { ($0.time, $0.title, $0.type) = (mayDay + 9 * hour, "Other", "job") }))
    #expect(!story.contradicts(story.with { $0.time = mayDay + 90 * day }))
  }

  @Test(arguments: Source.allCases)
  func aCopyWithoutAuthorAndTimeFillsOnlyIfItHasSomethingInCommon(source: Source) {
    let bare = Item(id: 1).with { ($0.title, $0.url, $0.score) = ("Another", "https://b.example", 999) }
    #expect(merge(story, source, with: bare, .dump) == nil)
    #expect(merge(story, source, with: bare.with { $0.url = story.url }, .dump)?.score == 999)
    #expect(merge(story, source, with: bare.with { $0.title = story.title }, .dump)?.score == 999)
  }
}
