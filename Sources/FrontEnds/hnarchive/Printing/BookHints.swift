import Documents
import Services

extension Context {
  private static let mostIdsInHint = 50

  func hintAtWhatTheBookLacks() {
    guard let enclosures else {
      if format == .epub {
        hint("The book has only the list; --with-comments adds the threads and articles.")
      }
      return
    }
    guard let lacks = enclosures.lacks else { return }
    hint(lacks + " To get \(Self.extent(of: enclosures)), run this, and make the file again:")
    for (flag, ids) in [("", enclosures.idsLackingComments), (" --articles", enclosures.idsLackingArticles)] {
      guard !ids.isEmpty else { continue }
      hint(
        "  \(Remedy.sync.command)\(flag) "
          + ids.prefix(Self.mostIdsInHint).map(String.init).joined(separator: " "))
    }
  }

  private static func extent(of enclosures: Enclosures) -> String {
    let most = max(enclosures.idsLackingComments.count, enclosures.idsLackingArticles.count)
    return most > mostIdsInHint ? "the first \(mostIdsInHint)" : "what is missing"
  }
}
