/// What results can be written as, other than text for a terminal.
package enum Format: String, CaseIterable, Sendable {
  case markdown, html, epub, csv, svg, json, parquet

  /// The one that a file's ending stands for.
  package init?(ending: String) {
    self.init(
      rawValue: ["md": "markdown", "htm": "html", "jsonl": "json", "ndjson": "json"][ending] ?? ending)
  }
}
