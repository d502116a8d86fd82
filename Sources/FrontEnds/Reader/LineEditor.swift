import Basics
import Platform
import TerminalText

/// One line of text being typed, with readline's usual keys.
package struct LineEditor {
  private var before: String
  private var after = ""
  private var killed = ""

  package init(_ text: String = "") { before = text }

  package var text: String { before + after }

  /// Returns false if the key is not one for editing.
  @discardableResult package mutating func handle(_ key: Key) -> Bool {
    switch key {
    case .character(let scalar): before.unicodeScalars.append(scalar)
    case .paste(let text): before += text.printable.trimmed
    case .backspace: _ = before.popLast()
    case .delete, .control("d"): after = String(after.dropFirst())
    case .left, .control("b"): after = take(before: 1) + after
    case .right, .control("f"): before += take(after: 1)
    case .home, .control("a"): (before, after) = ("", text)
    case .end, .control("e"): (before, after) = (text, "")
    case .wordLeft: after = take(before: Self.wordLength(before.reversed())) + after
    case .wordRight: before += take(after: Self.wordLength(after))
    case .control("w"): killed = take(before: Self.wordLength(before.reversed()))
    case .deleteWord: killed = take(after: Self.wordLength(after))
    case .control("u"): killed = take(before: before.count)
    case .control("k"): killed = take(after: after.count)
    case .control("y"): before += killed
    default: return false
    }
    return true
  }

  /// The part of the text around the cursor that fits after `label`, and the cursor's column.
  func line(after label: Line, width: Int) -> (line: Line, cursor: Int) {
    var room = width - label.width - 1
    let start = String(
      before.reversed().prefix { character in
        room -= character.displayWidth
        return room >= 0
      }.reversed())
    let head = label + Line(start)
    return ((head + Line(after)).split(at: width).head, head.width)
  }

  private mutating func take(before count: Int) -> String {
    defer { before = String(before.dropLast(count)) }
    return String(before.suffix(count))
  }

  private mutating func take(after count: Int) -> String {
    defer { after = String(after.dropFirst(count)) }
    return String(after.prefix(count))
  }

  private static func wordLength(_ characters: some Collection<Character>) -> Int {
    let spaces = characters.prefix(while: \.isWhitespace).count
    return spaces + characters.dropFirst(spaces).prefix { !$0.isWhitespace }.count
  }
}
