/// A key as the screens see it, whatever bytes the terminal sent for it.
package enum Key: Hashable, Sendable, ExpressibleByUnicodeScalarLiteral {
  case character(Unicode.Scalar)
  /// Ctrl with a lower-case letter.
  case control(Unicode.Scalar)
  case paste(String)
  case enter, escape, tab, backTab, backspace, delete, help
  case up, down, left, right, home, end, pageUp, pageDown
  case wordLeft, wordRight, deleteWord

  package init(unicodeScalarLiteral scalar: Unicode.Scalar) { self = .character(scalar) }

  /// The key that a code point from the terminal stands for.
  package init(typed scalar: Unicode.Scalar) {
    switch scalar.value {
    case 9: self = .tab
    case 10, 13: self = .enter
    case 27: self = .escape
    case 8, 127: self = .backspace
    case 0..<32: self = .control(Unicode.Scalar(UInt8(scalar.value + 96)))
    default: self = .character(scalar)
    }
  }

  var digit: Int? {
    guard case .character(let scalar) = self, ("0"..."9").contains(scalar) else { return nil }
    return Int(scalar.value) - 48
  }
}
