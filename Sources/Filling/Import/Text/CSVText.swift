import Basics

/// Text from the site or the user, made to stay text in a spreadsheet.
package enum CSVText {
  /// A quoted field. An apostrophe goes before whatever a spreadsheet would take for a formula.
  package static func field(_ text: String?) -> String {
    guard let text = text?.withoutControls.nonEmpty else { return "" }
    var bytes = Array((needsGuard(text) ? "\"'" : "\"").utf8)
    for byte in text.utf8 { bytes += byte == "\"" ? [byte, byte] : [byte] }
    return String(bytes: bytes) + "\""
  }

  /// A field's text without the apostrophe that `field` added.
  static func unguarded(_ text: String) -> String {
    text.removingPrefix("'").flatMap { needsGuard($0) ? $0 : nil } ?? text
  }

  /// Text that starts with apostrophes gets one more, so that taking one off always restores it.
  private static func needsGuard(_ text: String) -> Bool {
    let rest = text.unicodeScalars.drop { $0 == "'" }
    return rest.first == "\t"
      || rest.first { !$0.properties.isWhitespace }.map("=+-@".unicodeScalars.contains) ?? false
  }
}
