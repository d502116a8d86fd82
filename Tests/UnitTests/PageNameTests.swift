import HackerNews
import Testing

struct PageNameTests {
  @Test(arguments: [
    ("wiki.example/Baker%27s_dozen", "wiki.example/Baker's_dozen"),
    ("uni.example/~elm/", "uni.example/%7eelm"),
    ("a.example/caf%C3%A9_%28x%29", "a.example/café_(x)"), ("a.example/?q=a+b", "a.example/?q=a%20b"),
    ("paper.example/2024/harbour.html?_r=0", "paper.example/2024/harbour.html"),
    ("mobile.nytimes.com/2024/05/01/a.html?action=click&module=Top", "www.nytimes.com/2024/05/01/a.html"),
    ("paper.example/a-harbour-closes?mod=rss&amp;utm_medium=x", "paper.example/a-harbour-closes"),
    ("youtu.be/aaaaaaaaaaa?t=5", "m.youtube.com/watch?feature=share&v=aaaaaaaaaaa"),
    ("en.m.wikipedia.org/wiki/Moss", "en.wikipedia.org/wiki/Moss"),
    ("x.com/a/status/1?s=20", "twitter.com/a/status/1"),
    ("mobile.twitter.com/A/status/1/photo/1", "twitter.com/a/status/1"),
    ("twitter.com/#!/a/status/1", "twitter.com/a/status/1"), ("a.example/talk/#/3", "a.example/talk#end"),
    ("bbc.co.uk/news/amp/technology-123", "bbc.co.uk/news/technology-123.amp"),
    ("amp.paper.example/a-harbour-closes/amp/", "paper.example/a-harbour-closes"),
    ("www.google.com/amp/s/paper.example/2024/a.amp.html", "paper.example/2024/a.html"),
    ("paper-example.cdn.ampproject.org/c/s/paper.example/a", "paper.example/a"),
  ])
  func spellingsOfOnePageShareAKey(first: String, second: String) throws {
    #expect(try key(first) == key(second))
  }

  @Test(arguments: [
    ("a.example/a%2Fb", "a.example/a/b"), ("a.example/?a=1%26b=2", "a.example/?a=1&b=2"),
    ("a.example/forum/#!topic/a/1", "a.example/forum/#!topic/a/2"), ("a.example/#/post", "a.example"),
    ("amp.dev/x", "m.dev/x"),
    ("a.example/%FF", "a.example/%FE"), ("github.com/a/amp", "github.com/a"),
    ("youtu.be/aaa", "youtu.be/aaA"),
    ("forum.example/f.php?mod=a", "forum.example/f.php?mod=b"), ("a.example/X", "a.example/x"),
    ("query.nytimes.com/gst/page.html?res=1", "query.nytimes.com/gst/page.html?res=2"),
    ("a.example/a-long-story?id=1", "a.example/a-long-story?id=2"),
  ])
  func otherPagesDoNot(first: String, second: String) throws { #expect(try key(first) != key(second)) }

  private func key(_ link: String) throws -> String { try #require(WebAddress("https://" + link)).pageKey }
}
