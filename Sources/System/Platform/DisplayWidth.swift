import CPlatform

package enum TerminalLocale {
  /// Whether the user's locale variables name UTF-8.
  package static func isUnicode(environment: [String: String]) -> Bool {
    let name = ["LC_ALL", "LC_CTYPE", "LANG"].compactMap { environment[$0] }.first { !$0.isEmpty } ?? ""
    return name.lowercased().split(whereSeparator: { $0 == "." || $0 == "@" }).contains {
      $0 == "utf-8" || $0 == "utf8"
    }
  }
}

extension Unicode.Scalar {
  /// False for a character that is newer than libc, which ncurses will not draw.
  package var isKnownToLibc: Bool { isASCII || hn_scalar_width(value) >= 0 }

  /// Terminal columns, by the same table that ncurses uses.
  package var displayWidth: Int {
    if isASCII { return 1 }
    let width = Int(hn_scalar_width(value))
    guard width < 0 else { return width }
    return properties.isEmojiPresentation ? 2 : 1
  }
}

extension String {
  package var displayWidth: Int { unicodeScalars.reduce(0) { $0 + $1.displayWidth } }
}

extension Character {
  package var displayWidth: Int { unicodeScalars.reduce(0) { $0 + $1.displayWidth } }
}
