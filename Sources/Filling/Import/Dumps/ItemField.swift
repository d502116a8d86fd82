import Basics

/// What a dump's column, or a member of its JSON, can say about an item.
enum ItemField: Int, CaseIterable {
  /// The whole item, as JSON in a string.
  case json
  /// An id that is the site's for certain, where `id` may be the file's own row number.
  case siteId
  /// It makes a record a comment, unless that is a story with a comment's columns joined to it.
  case commentId
  case id
  /// An id, and a link to the site. In a comment they may be its story's.
  case itemId, page
  case type, by, time, title, url, text, plainText, score, descendants
  case parent, story, poll, parts, kids, dead, deleted
  /// Nested replies. Under the same names stand their ids, their number or a link to them.
  case replies
  /// How far a comment is indented, in a list that is otherwise flat.
  case depth
  /// In a comment these are its story's.
  case storyTitle, storyURL

  /// The one table of names, for every format: best first, in lower case and without separators.
  /// A name with "?" has other uses too, so a value that does not fit is no fault.
  private var names: String {
    switch self {
    case .json: "itemjson rawjson? json? raw?"
    case .siteId: "objectid hnid hackernewsid hnitemid externalid?"
    case .commentId: "hncommentid commentid?"
    case .id: "id rawid? _id?"
    case .itemId: "itemid"
    case .page:
      """
      hnurl hnlink hackernewsurl hackernewslink commentsurl? commentslink? commenturl? commentlink? \
      discussionurl? discussionlink? discussion? threadurl? itemurl? permalink?
      """
    case .type: "type itemtype? hntype? storytype? posttype? kind? _tags?"
    case .by: "by author submitter username user? poster? postedby submittedby authorname commenter"
    case .time:
      """
      hntime createdati postedat posttime postedtime posteddate postdate dateposted timeposted submittedat \
      submissiontime submissiondate submissiondatetime submissiontimestamp submittime commentedat createdutc \
      posted? publishedat? published? time unixtime timestamp createdat timets timeiso createdtime createtime \
      createts timestr? datetime? created? date?
      """
    case .title: "title linktext linktitle headline? posttitle?"
    case .url: "url link? href? uri? linkedurl? articleurl? externalurl? sourceurl? posturl?"
    case .text: "rawhtml? texthtml text commenttext storytext rawtext? content? body? comment?"
    case .plainText: "textplain plaintext"
    case .score: "hnscore hnpoints score points numpoints point? storyscore? upvotes? votes? storypoints?"
    case .descendants:
      "descendants numcomments hncomments? commentscount commentcount numberofcomments totalcomments ncomments"
    case .parent: "parent parentid parentcommentid"
    case .story: "story? storyid hnstoryid postid? articleid? rootid? threadid?"
    case .poll: "poll pollid"
    case .parts: "parts options?"
    case .kids: "kids commentids? childids?"
    case .dead: "dead isdead"
    case .deleted: "deleted isdeleted"
    case .replies: "comments? children? replies?"
    case .depth: "depth? level? indent?"
    case .storyTitle: "storytitle"
    case .storyURL: "storyurl"
    }
  }

  struct Name {
    let field: ItemField
    /// Of two names for one field, the lower rank is read first.
    let rank: Int
    let isVague: Bool
  }

  static let byName = Dictionary(
    uniqueKeysWithValues: allCases.flatMap { field in
      field.names.split(separator: " ").enumerated().map { rank, name in
        (name.removingSuffix("?") ?? String(name), Name(field: field, rank: rank, isVague: name.last == "?"))
      }
    })
}

/// What a name says about where its file came from.
enum Origin {
  /// Only Hacker News data has it.
  case site
  /// Sites where people vote have it.
  case ranking
  /// Any site with comments has it.
  case forum
  case bookmarks
  case anotherSite

  private static let names: [(Origin, String)] = [
    (
      .site,
      """
      by descendants kids objectid createdati hnid hackernewsid hnitemid hncommentid hnstoryid hnurl hnlink \
      hackernewsurl hackernewslink hnscore hnpoints linktext itemjson
      """
    ), (.ranking, "score points numpoints numcomments submitter"),
    (
      .anotherSite,
      "slug subreddit selftext upvoteratio shortid shortidurl viewcount answercount posttypeid rating productid assignee"
    ),
    (
      .forum,
      """
      parent parentid storyid poll dead deleted comments children commentscount commentcount commenttext \
      upvotes votes point ranking
      """
    ),
    (
      .bookmarks,
      """
      tags tagnames labels folder note notes excerpt timeadded dateadded adddate savedat bookmarkedat favorite \
      isstarred isarchived toread extended selection highlights annotations
      """
    ),
  ]

  static let byName = Dictionary(
    uniqueKeysWithValues: names.flatMap { origin, names in
      names.split(separator: " ").map { (String($0), origin) }
    })
}
