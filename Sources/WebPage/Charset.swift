import Basics
import CGumbo

package enum Charset {
  /// Labels that pages use for a larger encoding, as browsers read them.
  private static let aliases = [
    "iso-8859-1": "CP1252", "latin1": "CP1252", "us-ascii": "CP1252", "ascii": "CP1252", "gb2312": "GB18030",
    "gbk": "GB18030",
    "shift_jis": "CP932", "shift-jis": "CP932", "x-sjis": "CP932", "euc-kr": "CP949",
    "ks_c_5601-1987": "CP949",
    "iso-8859-9": "CP1254", "utf8": "utf-8", "utf-16": "UTF-16LE",
  ]
  private static let marks: [(bytes: [UInt8], charset: String)] = [
    ([0xEF, 0xBB, 0xBF], "utf-8"), ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"),
  ]

  /// A page as text: by its byte order mark, else its Content-Type, else its own declaration. With none of
  /// those it is UTF-8 if that is valid, else Windows-1252.
  package static func decode(_ bytes: [UInt8], contentType: String?) -> String {
    if let mark = marks.first(where: { bytes.starts(with: $0.bytes) }),
      let text = convert(Array(bytes.dropFirst(mark.bytes.count)), from: mark.charset)
    {
      return text
    }
    let tags = bytes.prefix(8192).split { $0 == "<" }.map {
      String(bytes: $0.prefix { $0 != ">" }.map(\.lowercased))
    }
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let declared = tags.compactMap {
      $0.hasPrefix("meta")
        ? value(of: "charset", in: $0) : $0.hasPrefix("?xml") ? value(of: "encoding", in: $0) : nil
    }
    let labels =
      [contentType.flatMap { value(of: "charset", in: $0.lowercased()) }].compactMap(\.self)
      + declared.filter { !$0.hasPrefix("utf-16") }
    return labels.lazy.compactMap { convert(bytes, from: aliases[$0] ?? $0) }.first
      ?? String(validating: bytes, as: UTF8.self) ?? convert(bytes, from: "CP1252") ?? String(bytes: bytes)
  }

  private static func value(of name: String, in text: String) -> String? {
    let rest = text.cut(at: name)?.after.trimmed.removingPrefix("=")?.utf8.drop {
      $0.isSpace || $0 == "\"" || $0 == "'"
    }
    return rest.flatMap { String(bytes: $0.prefix { $0.isAlphanumeric || $0 == "-" || $0 == "_" }).nonEmpty }
  }

  private static func convert(_ bytes: [UInt8], from charset: String) -> String? {
    guard charset != "utf-8" else { return String(bytes: bytes) }
    var output = [CChar](repeating: 0, count: 4 * bytes.count + 4)
    let count = hn_convert(
      charset, bytes.map(CChar.init(truncatingIfNeeded:)), bytes.count, &output, output.count)
    return count < 0 ? nil : output.withUnsafeBytes { String(bytes: $0[..<count]) }
  }
}
