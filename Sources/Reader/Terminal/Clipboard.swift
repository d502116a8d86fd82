import Basics
import Platform

enum Clipboard {
  private static let tools = """
    if [ -n "$TMUX" ]; then tmux set-buffer -w -- "$1"; fi
    printf %s "$1" | if [ -n "$WAYLAND_DISPLAY" ]; then wl-copy; elif [ -n "$DISPLAY" ]; then xclip -selection clipboard || xsel -b; else pbcopy; fi
    """

  /// Asks the terminal, which works over ssh, and the desktop, for terminals that will not.
  static func copy(_ text: String) throws {
    let output = Output(descriptor: STDOUT_FILENO, name: "the terminal")
    try output.write("\u{1B}]52;c;\(base64(Array(text.utf8)))\u{07}".utf8)
    try output.flush()
    try Subprocess(script: tools, arguments: [text], silent: true).finish()
  }

  private static func base64(_ bytes: [UInt8]) -> String {
    let digits = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
    return String(
      bytes.chunks(of: 3).flatMap { chunk in
        let bits = (chunk + [0, 0]).prefix(3).reduce(0) { $0 << 8 | Int($1) }
        return (0..<4).map { $0 <= chunk.count ? digits[bits >> (18 - 6 * $0) & 63] : "=" }
      })
  }
}
