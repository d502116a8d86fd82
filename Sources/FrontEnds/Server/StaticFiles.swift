import Documents
import HTTP

enum StaticFiles {
  /// It changes with the files, so that a browser can keep them for good.
  static let folder = "/static/" + Array(files.sorted { $0.key < $1.key }.map(\.value).joined()).fingerprint

  static var paths: [String] { files.keys.sorted().map { "\(folder)/\($0)" } }

  fileprivate static let files = Assets.files.merging(
    ["style.css": Array(TrendPicture.pageStyleSheet.utf8)], uniquingKeysWith: +)
  fileprivate static let types: [Substring: String] = [
    "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml",
    "png": "image/png", "webmanifest": "application/manifest+json",
  ]
}

extension Visit {
  /// Nil unless the request is for a file that is the same for every archive.
  func staticFile() -> Response? {
    switch (request.segments.first, request.segments.count) {
    case ("static", 3):
      let isCurrent = address.path.hasPrefix(StaticFiles.folder + "/")
      return file(request.segments[2])?.with(
        "Cache-Control", isCurrent ? "max-age=31536000, immutable" : "no-cache")
    // A service worker answers only for addresses below its own.
    case ("worker.js", 1): return file("worker.js")
    case ("favicon.ico", 1): return file("icon-192.png")
    case ("robots.txt", 1): return Response(.ok, text: "User-agent: *\nDisallow: /")
    case ("opensearch.xml", 1):
      return Response(html: openSearch, type: "application/opensearchdescription+xml")
    default: return nil
    }
  }

  private func file(_ name: String) -> Response? {
    let type = name.split(separator: ".").last.flatMap { StaticFiles.types[$0] }
    return StaticFiles.files[name].map { Response(type: type, body: $0) }
  }

  private var openSearch: HTML {
    """
    <?xml version="1.0" encoding="utf-8"?>
    <OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
    <ShortName>hnarchive</ShortName>
    <Description>Search your Hacker News archive</Description>
    <InputEncoding>UTF-8</InputEncoding>
    <Image type="image/png" width="192" height="192">\(request.origin)/favicon.ico</Image>
    <Url type="text/html" method="get" template="\(request.origin)/search?q={searchTerms}"/>
    </OpenSearchDescription>
    """
  }
}
