import Basics
import HackerNews
import Services

extension Notice {
  /// The notice as the command line words it, with its remedy as a command to run.
  package var text: String {
    let command = remedy.map { "'\($0.command)'" } ?? ""
    switch self {
    case .missingStories(let days, let dayCount, let heldPoints):
      let held = heldPoints.map { "has only the stories with \($0) points or more" } ?? "may lack stories"
      let period =
        dayCount == 1
        ? days.spelled : "\(dayCount.grouped) days from \(days.lowerBound) to \(days.upperBound)"
      return "The archive \(held) for \(period); \(command) gets them all."
    case .unsettledPoints(let dayCount):
      return
        "The points of \(dayCount.counting("day")) are from a dump that froze them early, so thresholds and orders "
        + "miss stories; \(command) settles them."
    case .lastSyncIsOld(let seconds):
      return "The last sync was \(seconds.asAge); \(command) gets what is new."
    case .thinCoverage(_, let covered, let dayCount, let storiesOnly):
      return
        "The archive covers too little to be sure: it has all \(storiesOnly ? "stories" : "comments") for "
        + "\(covered.grouped) of \(dayCount.counting("day")). \(command) gets the rest."
    case .onlySavedArticlesSearched: return "Only saved articles are searched; \(command) saves more."
    case .searchedThreadIsPartial: return "That thread is not wholly archived; \(command) gets it."
    case .threadLacksComments: return "Some comments are not archived; \(command) gets the whole thread."
    case .replyOrderIsGuessed:
      return "Replies are oldest first where the site's order is not known; \(command) gets it."
    case .feedNotFetched(let feed):
      return "The \(feed.rawValue) feed has not been fetched yet; \(command) gets it."
    case .frontPagesNotFetched(let days, let dayCount):
      let period = dayCount == 1 ? days.spelled : dayCount.counting("day")
      return "No front page is stored for \(period); \(command) gets it."
    case .listedStoriesNotArchived(let count):
      return "Not archived: \(count.counting("story", "stories")) of this list; \(command) gets the rest."
    case .profileNotArchived(let name, let hasItems):
      let held =
        hasItems ? "The profile is not archived, and items may be missing" : "Nothing by \(name) is archived"
      return "\(held); \(command) gets everything."
    case .archiveUnreadable(let path, let trouble):
      return "\(trouble.text(path: path)), so bookmarks have no titles"
    case .noStories(let days, let minPoints, let unreadOnly):
      let bar = minPoints > 0 ? " with \(minPoints.counting("point")) or more" : ""
      let period = days.map { " for \($0.spelled)" } ?? ""
      return "No \(unreadOnly ? "unread " : "")stories\(bar) in the archive\(period)."
    case .noUnreadComments: return "No unread comments."
    case .caughtUp(let minPoints): return "Nothing unread with \(minPoints.counting("point")) or more."
    case .noMatches: return "Nothing matches."
    case .noAnswers: return "No comment in the archive seems to be about that."
    case .fewComments(let count):
      return
        "The archive has only \(count.counting("comment")), so it may lack the best answers; \(command) gets the rest."
    case .nothingRelated: return "Nothing in the archive is related to it."
    case .watchIsUnreadable(let name): return "The query of the watch '\(name)' is not valid; add it again."
    case .noExactMatches: return "Nothing matches exactly."
    case .respelled(let typed, let shown): return "Nothing matches '\(typed)'. Showing '\(shown)' instead."
    case .commentsMatch(let count, let isLowerBound, let besideStories):
      let (opening, comments) = Self.commentsMatchParts(
        count, isLowerBound: isLowerBound, besideStories: besideStories)
      return "\(opening) \(comments); --in comments lists \(count == 1 ? "it" : "them")."
    case .strongerStoriesLead(let count):
      return
        "First \(count == 1 ? "comes a story" : "come \(count) stories") with far more points and nearly the same words."
    case .foreignSyntax(let hint):
      guard let replacement = hint.replacement else {
        return "'\(hint.typed)' is looked for as a word; leave it out, as all words must match anyway."
      }
      return "'\(hint.typed)' means nothing special here; did you mean '\(replacement)'?"
    case .needsOtherScope(.stories): return "Comments have no title; thread:WORD looks in their story's."
    case .needsOtherScope: return "Only comments can pass that filter; --in comments searches them."
    case .indexIsOutdated:
      return "Other spellings may be missed until the index is upgraded; \(command) does that."
    case .topicsAreMissing:
      return "Stories may be missed until all discussions are indexed; \(command) does that."
    case .noCommentHas(let words):
      let quoted = words.map { "'\($0)'" }.joined(separator: " or ")
      return "No comment has \(quoted), so any answers may be about something else."
    case .itemLeads(let id): return "First comes the item with the id \(id)."
    case .moreLooseHits: return "There may be more loose matches; --loose lists them."
    case .approximateHits: return "To keep up with typing, some hits may have been passed over."
    case .meaningUnavailable(let reason): return "Searched without meaning: \(reason)."
    case .onlyNewestRanked(let count):
      return "Only the newest \(count.grouped) matching comments are ranked; older ones follow, newest first."
    case .mayHaveMore(let offset?): return "There may be more: --offset \(offset), or --limit 0 for all."
    case .onlyTopOfEachDay(let count):
      return "Only each day's \(count.grouped) highest are listed; --top 0 lists all."
    case .mayHaveMore(nil): return "There may be more; --limit 0 lists all."
    }
  }
}

extension Notice {
  /// The start of the sentence, and the part of it that a page makes a link.
  package static func commentsMatchParts(_ count: Int, isLowerBound: Bool, besideStories: Bool) -> (
    opening: String, comments: String
  ) {
    let comments = (isLowerBound ? "at least " : "") + count.counting("comment does", "comments do")
    return (besideStories ? "Few stories match, but" : "No story matches, but", comments)
  }
}

extension Notice.ArchiveTrouble {
  fileprivate func text(path: String) -> String {
    switch self {
    case .missing: "there is no archive at \(path)"
    case .damaged: "\(path) is damaged"
    case .unrecognised: "\(path) is damaged, or is no archive"
    }
  }
}

extension Delay {
  package var text: String {
    switch self {
    case .waitingForWriter: "Waiting for another sync, import or reindex to finish."
    case .upgradingArchive: "Upgrading the archive; this happens once."
    case .rebuildingIndex: "Rebuilding the search index; this happens once, and can be stopped."
    }
  }
}

extension UndoneStep {
  package var sentences: [String] {
    ["Undone: \(step.summary)."] + droppedNotes.map { "The note on \($0.id) was: \($0.note)" }
  }
}
