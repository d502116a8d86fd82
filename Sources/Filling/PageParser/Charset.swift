import Basics
import Platform

package enum Charset {
  /// Labels that pages use for a larger encoding, as browsers read them.
  private static let aliases = [
    "iso-8859-1": "CP1252", "latin1": "CP1252", "us-ascii": "CP1252", "ascii": "CP1252", "gb2312": "GB18030",
    "gbk": "GB18030", "shift_jis": "CP932", "shift-jis": "CP932", "x-sjis": "CP932", "euc-kr": "CP949",
    "ks_c_5601-1987": "CP949", "iso-8859-9": "CP1254", "utf8": "utf-8", "utf-16": "UTF-16LE",
  ]

  /// A page as text: by its byte order mark, else its Content-Type, else its own declaration. With none of
  /// those it is UTF-8 if that is valid, else Windows-1252.
  package static func decode(_ bytes: [UInt8], contentType: String?) -> String {
    let tags = bytes.prefix(8192).split { $0 == "<" }.map {
      String(bytes: $0.prefix { $0 != ">" }.map(\.lowercased))
    }
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let declared = tags.compactMap { tag in
      if tag.hasPrefix("meta") { return value(of: "charset", in: tag) }
      return tag.hasPrefix("?xml") ? value(of: "encoding", in: tag) : nil
    }
    let labels =
      [contentType.flatMap { value(of: "charset", in: $0.lowercased()) }].compactMap(\.self)
      + declared.filter { !$0.hasPrefix("utf-16") }
    return TextDecoder.text(of: bytes, declared: labels.map { aliases[$0] ?? $0 })
  }

  private static func value(of name: String, in text: String) -> String? {
    let rest = text.cut(at: name)?.after.trimmed.removingPrefix("=")?.utf8.drop {
      $0.isSpace || $0 == "\"" || $0 == "'"
    }
    return rest.flatMap { String(bytes: $0.prefix { $0.isAlphanumeric || $0 == "-" || $0 == "_" }).nonEmpty }
  }
}
