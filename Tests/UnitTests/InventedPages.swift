/// The website's pages for a member, with its elements, classes and fields around invented items.
enum InventedPages {
  static let all: [String: String] = [
    "submit-signed-out": login(to: "submit"), "vote-signed-out": login(to: "vote"),
    "story": page(fatItem(story(1), form: 1) + tree([comment(2, on: nil), comment(3, on: 2)])),
    "story-comment": page(fatItem(lone(2, on: 1, links: favorite(2)), form: 2) + tree([comment(3, on: nil)])),
    "story-with-dead": page(
      fatItem(story(1), form: 1) + tree([comment(2, on: nil, arrow: "", text: "[dead]")])),
    "reply": page(fatItem(lone(3, on: 2), form: 3), top: "<b>Add Comment</b>"),
    "submit": page(submitForm, top: "<b>Submit</b>"),
    "submit-refused": page("That's not a valid title.<br><br>\n" + submitForm, top: "<b>Submit</b>"),
    "voted-fragment": comment(
      2, on: nil, arrow: arrow(2, classes: "nosee clicky"),
      links: #"<a id="un_2" href="vote?id=2&amp;how=un">unvote</a>"#),
    "own-comment-fragment": comment(
      3, on: 2, arrow: ##"<font color="#ff6600">*</font>"##, links: #"<a href="edit?id=3">edit</a>"#),
    "favorites-auth": page("<table>" + [1, 4].map { story($0, isFavorite: true) }.joined() + "</table>"),
    "poll": page(
      #"<table class="fatitem">\#(story(5))</table>"#, top: #"<a href="login?goto=item%3Fid%3D5">login</a>"#),
    "threads": page(tree((11...16).map { comment($0, on: $0 - 1) })),
  ]

  private static let member =
    #"<a id="me" href="user?id=user_ivy">user_ivy</a> | <a id="logout" href="logout?auth=x">logout</a>"#
  private static let submitForm = """
    <form action="/r" method="post">\(hidden("fnid", "x"))\(hidden("fnop", "submit-page"))<script>var length</script><table>
    <tr><td>title</td><td><input type="text" name="title" value=""></td></tr>
    <tr><td>url</td><td><input type="url" name="url" value=""></td></tr>
    <tr><td>text</td><td><textarea name="text"></textarea></td></tr>
    <tr><td></td><td><input type="submit" value="submit"></td></tr><tr><td></td><td>A line of advice.</td></tr></table></form>
    """

  private static func page(_ content: String, top: String = member) -> String {
    """
    <html><body><center><table id="hnmain"><tr><td><table><tr><td><span class="pagetop">\(top)</span></td></tr></table></td></tr>
    <tr id="bigbox"><td>\(content)</td></tr></table></center></body></html>
    """
  }

  private static func login(to action: String) -> String {
    let fields =
      #"<table><tr><td><input type="text" name="acct"></td></tr><tr><td><input type="password" name="pw"></td></tr></table>"#
    let forms = ["", hidden("creating", "t")].map {
      #"<form action="\#(action)" method="post">\#($0)\#(fields)<input type="submit"></form>"#
    }
    return "<html><body>Log in first.<br><br>\(forms.joined(separator: "<br>"))</body></html>"
  }

  private static func hidden(_ name: String, _ value: String) -> String {
    #"<input type="hidden" name="\#(name)" value="\#(value)">"#
  }

  private static func fatItem(_ rows: String, form id: Int) -> String {
    let fields = hidden("parent", String(id)) + hidden("goto", "item?id=\(id)") + hidden("hmac", "x")
    return """
      <table class="fatitem">\(rows)<tr><td colspan="2"></td><td><form action="comment" method="post">\(fields)\
      <textarea name="text"></textarea><input type="submit" value="add comment"></form></td></tr></table>
      """
  }

  private static func tree(_ comments: [String]) -> String {
    #"<table class="comment-tree">\#(comments.joined())</table>"#
  }

  private static func arrow(_ id: Int, classes: String = "clicky") -> String {
    #"<a id="up_\#(id)" class="\#(classes)" href="vote?id=\#(id)&amp;how=up&amp;auth=x&amp;goto=news"><div class="votearrow"></div></a>"#
  }

  private static func favorite(_ id: Int, isUsed: Bool = false) -> String {
    #"<a href="fave?id=\#(id)&amp;\#(isUsed ? "un=t&amp;" : "")auth=x">favorite</a>"#
  }

  private static func byline(_ id: Int) -> String {
    #"<a href="user?id=user_oak" class="hnuser">user_oak</a> <span class="age" title="2024-05-01T10:00:00 1714557600"><a href="item?id=\#(id)">1 hour ago</a></span>"#
  }

  private static func story(_ id: Int, isFavorite: Bool = false) -> String {
    """
    <tr class="athing submission" id="\(id)"><td class="title"><span class="rank"></span></td><td class="votelinks">\(arrow(id))</td>
    <td class="title"><span class="titleline"><a href="https://tusks.example/\(id)">Counting walruses</a>\
    <span class="sitebit comhead"> (<a href="from?site=tusks.example">tusks.example</a>)</span></span></td></tr>
    <tr><td colspan="2"></td><td class="subtext"><span class="subline"><span class="score">7 points</span> by \(byline(id)) | \
    \(favorite(id, isUsed: isFavorite))</span></td></tr><tr><td colspan="2"></td><td><div class="toptext"></div></td></tr>
    """
  }

  private static func cells(_ id: Int, parent: String?, arrow: String, links: String, text: String) -> String
  {
    """
    <td class="ind"></td><td class="votelinks"><center>\(arrow)</center></td><td class="default"><div><span class="comhead">\(byline(id)) \
    <span class="navs">\(parent.map { " | <a href=\"\($0)\">parent</a>" } ?? "") | \(links)</span></span></div><br>
    <div class="comment"><div class="commtext c00">\(text)</div><div class="reply"><p><a href="reply?id=\(id)">reply</a></p></div></div></td>
    """
  }

  /// As it heads a page of its own.
  private static func lone(_ id: Int, on parent: Int, links: String = "") -> String {
    #"<tr class="athing" id="\#(id)">\#(cells(id, parent: "item?id=\(parent)", arrow: arrow(id), links: links, text: "Tusks help."))</tr>"#
  }

  private static func comment(
    _ id: Int, on parent: Int?, arrow given: String? = nil, links: String = "",
    text: String = "One.<p>Two.</p>"
  ) -> String {
    let cells = cells(
      id, parent: parent.map { "#\($0)" }, arrow: given ?? arrow(id), links: links, text: text)
    return #"<tr class="athing comtr" id="\#(id)"><td><table><tr>\#(cells)</tr></table></td></tr>"#
  }
}
