import Basics
import CTerminal
import Platform
import SearchText
import TerminalText

/// The screen and the keyboard, for as long as the reader has them.
final class Terminal {
  private static let keys: [UInt32: Key] = [
    HN_KEY_UP.rawValue: .up, HN_KEY_DOWN.rawValue: .down, HN_KEY_LEFT.rawValue: .left,
    HN_KEY_RIGHT.rawValue: .right, HN_KEY_HOME.rawValue: .home, HN_KEY_END.rawValue: .end,
    HN_KEY_PAGE_UP.rawValue: .pageUp, HN_KEY_PAGE_DOWN.rawValue: .pageDown, HN_KEY_ENTER.rawValue: .enter,
    HN_KEY_BACKSPACE.rawValue: .backspace, HN_KEY_DELETE.rawValue: .delete,
    HN_KEY_BACK_TAB.rawValue: .backTab, HN_KEY_HELP.rawValue: .help, HN_KEY_WORD_LEFT.rawValue: .wordLeft,
    HN_KEY_WORD_RIGHT.rawValue: .wordRight, HN_KEY_ERASE_WORD.rawValue: .control("w"),
    HN_KEY_DELETE_WORD.rawValue: .deleteWord,
  ]
  private static let plainPunctuation: [Character: String] = [
    "‘": "'", "’": "'", "“": "\"", "”": "\"", "–": "-", "—": "-", "…": ".", "·": "-", "•": "*",
  ]

  private let isUnicode: Bool
  /// What has come of a paste that is still arriving.
  private var pasted: String?

  init(accent: Accent, isUnicode: Bool) throws {
    // ncurses goes by the process's locale, and text is UTF-8 whatever the user's is.
    let hasUnicodeLocale = setlocale(LC_CTYPE, "C.UTF-8") != nil || setlocale(LC_CTYPE, "en_US.UTF-8") != nil
    self.isUnicode = isUnicode && hasUnicodeLocale
    guard hn_screen_open(Int32(accent.number ?? -1)) else {
      throw Failure(
        "this terminal cannot show the reader; check TERM, or use 'hnarchive day' and 'hnarchive show'")
    }
  }

  func close() { hn_screen_leave() }

  var size: (columns: Int, rows: Int) { (Int(hn_screen_columns()), Int(hn_screen_rows())) }

  /// Returns false if the terminal has gone.
  func wait(seconds: Double, orFor descriptor: Int32) -> Bool {
    hn_screen_wait(descriptor, Int32(max(0, seconds * 1000).rounded(.up)))
  }

  /// The next key that has arrived.
  func nextKey() -> Key? {
    var code: UInt32 = 0
    while case let kind = hn_screen_read(&code), kind != HN_KEY_NONE {
      let scalar = kind == HN_KEY_CHARACTER ? Unicode.Scalar(code) : nil
      if kind == HN_KEY_PASTE_START {
        pasted = ""
      } else if let text = pasted, kind == HN_KEY_PASTE_END || code == 3 {
        pasted = nil
        return .paste(text)
      } else if pasted != nil {
        if let scalar { pasted?.unicodeScalars.append(scalar) }
      } else if let key = scalar.map(Key.init(typed:)) ?? Self.keys[kind.rawValue] {
        return key
      }
    }
    return nil
  }

  func show(_ frame: Frame) {
    for (row, line) in frame.lines.enumerated() {
      hn_screen_start_row(Int32(row))
      for span in line.spans {
        let style = span.style
        hn_screen_add(
          drawable(span.text),
          hn_style(
            bold: style.contains(.bold), dim: style.contains(.dim) && !style.contains(.bold),
            italic: style.contains(.italic), underline: style.contains(.underline),
            reverse: style.contains(.reverse), accent: style.contains(.accent)))
      }
    }
    hn_screen_show(Int32(frame.cursorRow ?? -1), Int32(frame.cursorColumn))
  }

  func suspend() { hn_screen_suspend() }

  func redraw() { hn_screen_invalidate() }

  /// Gives the terminal to an editor, or to a browser, which may be one for the terminal.
  func lending<Result>(_ work: () throws -> Result) rethrows -> Result {
    hn_screen_leave()
    defer { hn_screen_resume() }
    return try work()
  }

  /// Text of the same width that the terminal and ncurses agree on.
  private func drawable(_ text: String) -> String {
    guard !text.utf8.allSatisfy({ $0 < 0x80 }) else { return text }
    guard isUnicode else {
      return text.map { character in
        if character.isASCII { return String(character) }
        if character.isWhitespace { return .spaces(character.displayWidth) }
        if character.isWhitespace { return .spaces(character.displayWidth) }
        let folded = FoldedText(String(character)).words.joined()
        let plain = Self.plainPunctuation[character] ?? (character.isUppercase ? folded.uppercased() : folded)
        return plain.utf8.count == 1 && character.displayWidth == 1
          ? plain : String(repeating: "?", count: character.displayWidth)
      }.joined()
    }
    // Terminals disagree on the width of emoji that are joined, tinted or restyled, so these are drawn apart.
    return text.unicodeScalars.map { scalar in
      switch scalar.value {
      case 0x200D, 0xFE0E, 0xFE0F, 0x20E3: ""
      case 0x1F3FB...0x1F3FF: .spaces(scalar.displayWidth)
      default: scalar.isKnownToLibc ? String(scalar) : String(repeating: "?", count: scalar.displayWidth)
      }
    }.joined()
  }
}
