import HackerNews
import SearchText
import Services
import Support
import Testing

@testable import Archive

/// Ranked search in comments, and answers to a question.
struct AnswersTests {
  static let experience = """
    I moved our servers from docker to podman last year. Most containers ran unchanged, but compose files needed \
    work, and rootless networking cost us two days. After that we had no trouble, and I would do it again.
    """

  let archive: TestArchive

  init() throws {
    let filler = (100...160).map {
      Item.comment($0, on: 90, "Something else about the weather, number \($0)")
    }
    archive = try TestArchive(
      indexing: filler + [
        .story(90, "Weather"), .story(1, "Podman 5", score: 80),
        .comment(2, on: 1, "Is podman a replacement for docker?"), .comment(3, on: 1, "Podman beats docker."),
        .comment(4, on: 1, Self.experience), .comment(5, on: 4, "Thanks"), .comment(6, on: 5, "Same"),
        .story(20, "My YC app: Dropbox"), .comment(21, on: 20, "Just use an FTP account, and SVN on top"),
        .story(30, "Old tools"), .comment(31, on: 30, "Just use an FTP account, and SVN on top"),
      ])
  }

  func answers(_ question: String, in archive: TestArchive? = nil) throws -> Page<Hit> {
    var request = AnswersRequest()
    request.search.text = question
    return try (archive ?? self.archive).services.answers(request).page.whole()
  }

  @Test func aWrongOrMissingWordIsForgiven() throws {
    #expect(try archive.loose("rootless networks took a fortnight", in: .comments).ids.first == 4)
  }

  @Test func theStorysTitleCounts() throws {
    #expect(try archive.loose("dropbox ftp svn", in: .comments).ids == [21, 31])
  }

  @Test func peopleGetRankedCommentsAfterFewExactOnesAndScriptsDoNot() throws {
    let request = try archive.request("dropbox ftp svn", in: .comments)
    let page = try archive.services.searchHelpfully(request).page
    #expect(page.rows.first?.entry.item.id == 21)
    #expect(page.rows.allSatisfy { $0.isUnasked })
    #expect(try archive.services.searchHelpfully(request, bends: false).page.rows.isEmpty)
  }

  @Test func relevanceRanksTheExactMatchesInTheSameWay() throws {
    #expect(try archive.search("docker", in: .comments, by: .relevance) == [4, 3, 2])
  }

  @Test func experienceLeadsAndNotTheQuestionOrAOneLiner() throws {
    let page = try answers("is podman a painless replacement for docker")
    let first = try #require(page.rows.first)
    #expect((first.entry.item.id, first.story?.title, first.replies) == (4, "Podman 5", 2))
    #expect(Set(page.rows.map(\.entry.item.id)) == [2, 3, 4])
  }

  @Test func anArchiveWithFewCommentsSaysSo() throws {
    let archive = try TestArchive(indexing: [
      .story(5000, "Podman"), .comment(5001, on: 5000, Self.experience),
    ])
    #expect(try answers("podman", in: archive).notices == [.fewComments(count: 1)])
  }

  @Test func oneThreadDoesNotFillThePage() throws {
    let large = (2...60).map { Item.comment($0, on: 1, Self.experience) }
    let others = [Item.story(70, "Servers"), .comment(71, on: 70, Self.experience)]
    let archive = try TestArchive(indexing: [.story(1, "Podman or Docker")] + large + others)
    let page = try answers("podman docker", in: archive)
    #expect(page.rows.count == 20)
    #expect(page.rows.byThread.map(\.story?.id) == [1, 70])
  }

  @Test func twoStopWordsAreNotTakenForOneRareWord() throws {
    try archive.store([.comment(40, on: 30, "I wrote a HOWTO"), .comment(41, on: 30, "I wrote a howto too")])
    try archive.writer.refreshVocabulary()
    #expect(try answers("how to use podman").rows.allSatisfy { $0.entry.item.id < 40 })
  }

  @Test(arguments: [("zzqxjw", false), ("zzqxjw and rootless podman containers", true)])
  func aWordThatNoCommentHasIsNamed(question: String, isAnswered: Bool) throws {
    let page = try answers(question)
    #expect(page.rows.isEmpty != isAnswered)
    #expect(page.notices.contains(.noCommentHas(words: ["zzqxjw"])))
  }

  @Test func jobAdvertsComeLast() throws {
    let advert = "We use podman and docker. " + Self.experience
    try archive.store([
      Item.story(50, "Who is hiring?").with { $0.by = "whoishiring" }, .comment(51, on: 50, advert),
    ])
    #expect(try answers("podman docker").rows.last?.entry.item.id == 51)
  }

  @Test func aQuestionThatNobodyAnsweredSaysSo() throws {
    let page = try answers("how to tune a xylophone")
    #expect(page.rows.isEmpty)
    #expect(page.notices.first == .noAnswers)
  }

  @Test(arguments: ["what is it", "by:replier", "-podman", ""])
  func aQuestionAboutNothingIsRefused(question: String) {
    #expect(throws: ServiceError.invalidRequest("the question has no word that says what it is about")) {
      try answers(question)
    }
  }

  @Test func aDeletedStorysTitleFindsNoComment() throws {
    try archive.store([Item.story(20, "My YC app: Dropbox").with { $0.deleted = true }])
    #expect(try archive.loose("dropbox", in: .comments).ids == [])
  }
}
