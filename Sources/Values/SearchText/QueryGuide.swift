/// The query language, as every front end explains it.
package enum QueryGuide {
  private static let forms = [
    "word*", "\"a phrase\"", "-word", "a OR b", "(a b) OR (c d)", "-(a b)", "title:WORD", "by:NAME",
    "site:github.com/rust-lang", "story:ID", "thread:WORD", "type:" + Query.Kind.names.joined(separator: "|"),
    "points:100..", "comments:50..200", "date:DATE", "is:" + Query.State.names.joined(separator: "|"),
    "tag:NAME",
  ]

  /// All that there is besides plain words.
  package static var summary: String { forms.joined(separator: ", ") + ", or a pasted URL" }

  package static let examples: [(query: String, meaning: String)] = [
    ("rust async", "All of the words, in any case"), ("\"type system\"", "A phrase"),
    ("rust -game", "Without a word"), ("sqlite OR postgres", "Either"), ("by:pg", "By a member"),
    ("site:github.com", "From a site"), ("type:show points:300..", "Show HN with 300 points or more"),
    ("date:2024-05", "From a year, a month or a day"),
    ("thread:\"who is hiring\" remote", "Comments under such a title"),
    ("is:bookmarked", "Also is:read and is:unread"),
  ]
}
