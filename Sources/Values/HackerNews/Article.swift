import Basics
import JSON

/// What came of fetching the page that a story links to.
package struct Article: Equatable, Sendable {
  /// The raw values are stored, and are in `--json`.
  package enum Status: String, CaseIterable, Sendable {
    case saved, pdf, paywall, failed
  }

  /// The story's id.
  package let id: Int
  package var status: Status
  package let fetched: Int
  /// Where the redirects ended.
  package var url: String
  /// Why there is no text.
  package var reason: String?
  package var title: String?
  package var blocks: [Block] = []

  package init(id: Int, status: Status, fetched: Int, url: String) {
    self.id = id
    self.status = status
    self.fetched = fetched
    self.url = url
  }

  /// Why there is no text, for an article that is not saved.
  package var failure: String { "no text was saved from \(url): \(reason ?? status.rawValue)" }

  /// Without a first heading that only repeats the title.
  package var blocksBelowTitle: [Block] {
    guard case .heading? = blocks.first, let first = blocks.first,
      title?.hasPrefix(first.plainText.trimmed) == true
    else { return blocks }
    return Array(blocks.dropFirst())
  }

  package var plainText: String { blocks.map(\.plainText).joined(separator: "\n\n") }

  /// The title and text in the form that search takes.
  package var asComment: Item {
    var item = Item(id: id)
    item.type = "comment"
    item.text = Entities.escaped((title.map { $0 + "\n\n" } ?? "") + plainText)
    return item
  }

  package var json: JSONObject {
    [
      "id": id, "status": status.rawValue, "fetched": fetched, "url": url, "reason": reason, "title": title,
      "text": plainText.nonEmpty, "links": status == .saved ? Markup.links(in: blocks) : nil,
    ]
  }
}

/// How an article's blocks are stored. The names are part of the archive's format.
extension Block: JSONWritable {
  package init?(json: JSONValue) {
    let runs = json["runs"]?.elements?.map {
      Run(
        $0["text"]?.string ?? $0.string ?? "", isItalic: $0["italic"]?.boolean ?? false,
        link: $0["link"]?.string)
    }
    if let code = json["code"]?.string {
      self = .code(code)
    } else if let runs, let level = json["heading"]?.integer {
      self = .heading(runs, level: level)
    } else if let runs, let marker = json["marker"]?.string {
      self = .listItem(runs, marker: marker, depth: json["depth"]?.integer ?? 0)
    } else if let runs {
      self = .paragraph(runs, quoteDepth: json["quote"]?.integer ?? 0)
    } else {
      return nil
    }
  }

  package func writeJSON(to bytes: inout [UInt8]) {
    let object: JSONObject =
      switch self {
      case .code(let code): ["code": code]
      case .heading(let runs, let level): ["heading": level, "runs": runs]
      case .listItem(let runs, let marker, let depth): ["marker": marker, "depth": depth, "runs": runs]
      case .paragraph(let runs, let depth): ["quote": depth == 0 ? nil : depth, "runs": runs]
      }
    object.writeJSON(to: &bytes)
  }
}

extension Run: JSONWritable {
  package func writeJSON(to bytes: inout [UInt8]) {
    guard isItalic || link != nil else { return text.writeJSON(to: &bytes) }
    (["text": text, "italic": isItalic ? true : nil, "link": link] as JSONObject).writeJSON(to: &bytes)
  }
}
