import Basics
import Platform

#if canImport(FoundationEssentials)
  internal import FoundationEssentials
#else
  internal import Foundation
#endif

enum Clipboard {
  private static let tools = """
    if [ -n "$TMUX" ]; then tmux set-buffer -w -- "$1"; fi
    printf %s "$1" | if [ -n "$WAYLAND_DISPLAY" ]; then wl-copy; elif [ -n "$DISPLAY" ]; then xclip -selection clipboard || xsel -b; else pbcopy; fi
    """

  /// Asks the terminal, which works over ssh, and the desktop, for terminals that will not.
  static func copy(_ text: String) throws {
    let output = Output(descriptor: STDOUT_FILENO, name: "the terminal")
    try output.write("\u{1B}]52;c;\(Data(text.utf8).base64EncodedString())\u{07}".utf8)
    try output.flush()
    try Subprocess(script: tools, arguments: [text], silent: true).finish()
  }
}
