import Basics
import HackerNews
import Platform

/// The files that make pages an EPUB: its package, its table of contents and its style.
final class EPUBContainer {
  /// A line of the table of contents.
  struct Heading {
    let html: HTML

    init(_ link: HTML, parts: [HTML]) {
      html = "<li>\(link)\(if: !parts.isEmpty, "<ol>\(parts.map { "<li>\($0)</li>" as HTML })</ol>")</li>\n"
    }
  }

  /// It names no colour or font, which are the reader's to choose.
  private static let styleSheet =
    """
    h1, h2, h3, h4, h5, h6 { line-height: 1.25; text-align: left; page-break-after: avoid }
    p { margin: .5em 0; text-indent: 0 }
    pre { font-size: .8em; white-space: pre-wrap }
    blockquote { margin: .5em 0 .5em 1em; font-style: italic }
    .listed { margin: 1em 0 }
    .listed > a { font-weight: bold; text-decoration: none }
    .facts { margin: 0; font-size: .8em; text-align: left; page-break-after: avoid }
    .remark { font-size: .9em; font-style: italic }
    .ways { margin: 1em 0; font-size: .9em; text-align: left }
    .comment { margin-top: 1em; padding-left: .5em; border-left: 1px solid gray }
    .depth-1 { margin-top: 1.5em; padding: .5em 0 0; border-left: 0; border-top: 1px solid gray }

    """ + (2...7).map { ".depth-\($0) { margin-left: \(3 * ($0 - 2))% }\n" }.joined()

  /// In reading order.
  var chapterFiles: [String] = []
  var contents: [Heading] = []
  private let time: Int
  private let output: () -> Output
  private var zip: ZipWriter?

  init(time: Int, output: @escaping () -> Output) {
    self.time = time
    self.output = output
  }

  func addPage(_ name: String, title: String, body: HTML) throws {
    let page: HTML = """
      <?xml version="1.0" encoding="utf-8"?>
      <!DOCTYPE html>
      <html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="en" xml:lang="en">
      <head><title>\(title)</title><link rel="stylesheet" type="text/css" href="style.css"/></head>
      <body>
      \(body)</body>
      </html>
      """
    try add(name, page.bytes)
  }

  func finish(title: String) throws {
    let headings = contents.map(\.html)
    try addPage(
      "contents.xhtml", title: "Contents",
      body: #"<nav epub:type="toc"><h1>Contents</h1><ol>\#(headings)</ol></nav>"#)
    try add("style.css", Array(Self.styleSheet.utf8))
    try add("package.opf", package(titled: title).bytes)
    let container: HTML = """
      <?xml version="1.0" encoding="utf-8"?>
      <container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
      <rootfiles><rootfile full-path="package.opf" media-type="application/oebps-package+xml"/></rootfiles>
      </container>
      """
    try add("META-INF/container.xml", container.bytes)
    try zip?.finish()
  }

  private func package(titled title: String) -> HTML {
    let items = chapterFiles.map {
      #"<item id="\#($0)" href="\#($0)" media-type="application/xhtml+xml"/>"# as HTML
    }
    let spine = chapterFiles.map { #"<itemref idref="\#($0)"/>"# as HTML }
    let fingerprint = String(Array((title + chapterFiles.joined()).utf8).stableHash, radix: 36)
    return """
      <?xml version="1.0" encoding="utf-8"?>
      <package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="name">
      <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
      <dc:identifier id="name">hnarchive-\(time)-\(fingerprint)</dc:identifier>
      <dc:title>\(title)</dc:title><dc:creator>Hacker News</dc:creator><dc:language>en</dc:language>
      <meta property="dcterms:modified">\(Timestamp.iso(time))</meta>
      </metadata>
      <manifest>
      <item id="contents" href="contents.xhtml" media-type="application/xhtml+xml" properties="nav"/>
      <item id="style" href="style.css" media-type="text/css"/>
      \(items)
      </manifest>
      <spine>\(spine)</spine>
      </package>
      """
  }

  private func add(_ name: String, _ bytes: [UInt8]) throws {
    if zip == nil {
      zip = ZipWriter(output())
      try zip?.add("mimetype", Array("application/epub+zip".utf8), isPacked: false)
    }
    try zip?.add(name, bytes)
  }
}
