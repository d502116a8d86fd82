/// The sizes at which a search changes its way of working. No exact answer depends on them, so the tests shrink them
/// until a few items take each `Shortcut`.
struct SearchThresholds {
  /// Looking at every item of a set this small is quicker than walking an index to find them.
  var smallSet = 5000
  /// The same where the items are folded once for many keystrokes.
  var smallSetWhileTyping = 15000
  /// A filter on comments' stories is turned into a set of comments if it passes no more than this many of each.
  var members = (stories: 3000, comments: 40000)
  /// The same for an archive that has no facts yet, where the other way is far slower.
  var membersWithoutFacts = (stories: 50000, comments: 400_000)

  /// Reading this many stories costs about as much as asking the index for all that pass a filter.
  var storiesReadBeforeListing = 1000
  /// Keeps memory bounded. A walk in id order does not come back to old stories.
  var rememberedStories = 50000

  /// A walk over fewer comments than this is not worth listing the stories for a sieve.
  var commentsBeforeSieving = 2000
  /// With more stories than this, matches are soon found without a sieve.
  var sievedStories = 1_000_000
  /// A power of two, from 64. Stories whose ids differ by a multiple of it share a bit, which only lets a few more
  /// comments through.
  var sieveBits = 1 << 23

  /// Where a filter passes one comment in so many or fewer, it is quicker to read those that have one word than to
  /// ask the index for all the words.
  var selectiveFilter = 25
  /// To walk a prefix's entries takes so many times as long as to walk a word's.
  var prefixCost = 4

  /// A walk through a sieve that comes so far is worth a second thread.
  var rowsBeforeReadingAhead = 30000

  /// A prefix in fewer comments than this is left to FTS5.
  var cheapPrefixItems = 8000
  /// How many comments are read for a common prefix before anything else is tried, beside two for each hit.
  var firstPrefixReads = 100
  /// Reading and folding one comment costs about as much as FTS5 merging this many entries.
  var entriesPerRead = 100
  var completions = 32
  /// FTS5 merges the lists of all of a prefix's completions, so only this many clauses with one are left to it.
  var mergedPrefixes = 3

  /// A keystroke's walk with more matches than this is not kept for the next.
  var rememberedMatches = 1000

  /// Up to this many matching comments are simply sorted by their stories.
  var sortedComments = 10000
  /// How many stories from the top, and of their comments, are read in place of a walk over all matches.
  var topThreads = (stories: 400, comments: 8000)

  /// A count or a sieve over fewer ids than this is too quick to be worth a second thread.
  var idsToShare = 2_000_000
}

/// A way of working that only a large archive calls for.
enum Shortcut: CaseIterable {
  case smallSet, walkOfSet, listedStories, sieve, sieveAhead, rarestWordAlone, readingAhead
  case prefixByReading, prefixByCompletions, prefixByReadingOn, prefixByIndexAfterReading, unmergedPrefix
  case resumedWalk, topThreads, walkByStory, sharedCount
}
