import Basics
import Documents
import HTTP
import HackerNews
import Platform
import Services

/// A list's buttons for reading it away from the server, and the file that one of them leads to.
extension Visit {
  private enum Fields {
    static let ids = Parameter<[Int]>("id", as: nil, "") { text, _ in try [text].itemIds }
    static let title = Parameter.text("title")
    static let format = Parameter.choice("format", among: Enclosures.formats)
  }

  /// An address has room for so many.
  private static let mostDownloaded = 1000

  /// The script shows the first where the browser allows it, and else the second.
  static let keepButton: HTML = """
    <button type="button" class="keep">Keep on this device</button>\
    <a class="why-not-keep" href="/kept">Keeping needs HTTPS</a>
    """

  func takeAlong(_ ids: [Int], titled title: String) -> HTML {
    guard !ids.isEmpty else { return "" }
    return """
      <div class="along">\(Self.keepButton)<details class="menu"><summary>Download</summary>\
      <div>\(downloadLinks(ids, titled: title))</div></details></div>
      """
  }

  func downloadLinks(_ listed: [Int], titled title: String) -> HTML {
    let ids = listed.uniqued.prefix(Self.mostDownloaded)
    let file = Address("/download").with(Fields.title, String(title.prefix(200)))
      .with(.noMute, arguments.text(of: .noMute)).with(
        Fields.ids, ids.map(String.init).joined(separator: ","))
    let extent =
      ids.count == 1 ? "The thread and its article" : "\(ids.count.grouped) threads, with their articles"
    return """
      <p>\(extent)</p>\(HTML.link("EPUB, for an e-reader", to: file.with(Fields.format, "epub")))\
      \(HTML.link("One HTML page", to: file.with(Fields.format, "html")))
      """
  }

  func download() throws -> Response {
    let ids = try arguments.value(of: Fields.ids)
    let format = try arguments[Fields.format] ?? .epub
    let title = arguments.text(of: Fields.title) ?? "Hacker News"
    let enclosures = Enclosures(try ChapterRequest(arguments), services: services)
    let words = title.lowercased().utf8.split { !$0.isAlphanumeric }.prefix(8).map { String(bytes: $0) }
    let name = words.joined(separator: "-").nonEmpty ?? "hacker-news"
    return try .download(named: "\(name).\(format == .markdown ? "md" : format.rawValue)") { output in
      let document = Document(format, title: title, enclosing: enclosures, calendar: calendar) { output }
      try document?.add(itemsWith: ids, from: services)
      try document?.finish()
    }
  }

  /// The script fills it. A service worker also shows it in place of any page that is out of reach.
  func keptPage() -> View {
    let content: HTML = """
      <div id="kept" data-files="\(StaticFiles.paths.joined(separator: " "))">
      <div id="out-of-reach" hidden><h1>The server is out of reach</h1>\
      <p class="lead">This page is not kept on this device. <a href="">Try again</a></p></div>
      <div id="about-keeping"><h1>On this device</h1><p class="lead">“Keep on this device” on a list stores its threads and articles in this \
      browser. They then open without the server, and your marks wait here until it answers again.</p></div>
      <div id="cannot-keep" class="notice" hidden><p>A browser keeps pages only over HTTPS, or on the machine that \
      serves them. Use a list's Download instead. For HTTPS, see “Away from the machine” in the manual.</p></div>
      <noscript><p class="empty">Keeping needs JavaScript. A list's Download does not.</p></noscript>
      <section id="lists" hidden><div class="bar"><h2>Kept</h2><button type="button">Remove all</button></div>\
      <ul class="rules"></ul></section><p id="nothing-kept" class="empty" hidden>Nothing is kept.</p>
      <section id="waiting" hidden><div class="bar"><h2>Waiting for the server</h2>\
      <button type="button">Send now</button></div><p class="aside"></p><ul class="rules"></ul></section></div>
      """
    return View(title: "On this device", section: .kept, content: content)
  }
}

extension Response {
  /// It is written to a temporary file, whatever its size.
  static func download(named name: String, fill: (Output) throws -> Void) throws -> Response {
    let file = try ScratchFile()
    let output = Output(descriptor: file.descriptor, name: "a temporary file")
    try fill(output)
    try output.flush()
    // A phone offers its reader only for this type.
    var response = Response(
      type: name.hasSuffix(".epub") ? "application/epub+zip" : "application/octet-stream")
    response.file = file
    return response.with("Content-Disposition", "attachment; filename=\(name)")
  }
}
