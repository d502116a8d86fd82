import Basics
import Documents
import HTTP
import HackerNews
import Services

/// A catch-up's button says what its page listed, in a form that grows only with the page's rows.
extension [CatchupSection] {
  var receiptFields: [HTML] {
    map { section in
      switch section {
      case .stories(let listed): .hidden("read", listed.stories.map(\.item.id).fieldValue)
      case .replies(let hits): .hidden("read", hits.map(\.entry.item.id).fieldValue)
      case .grownThreads(let threads):
        .hidden("grown", threads.map(\.fieldValue).joined(separator: " "))
      case .watch(let news): .hidden(news.watch.fieldName, news.hits.map(\.entry.item.id).fieldValue)
      }
    }
  }
}

extension CatchupReceipt {
  init(form: Request.Fields, services: Services) throws {
    func all(_ name: String) -> [String] { form.filter { $0.name == name }.map(\.value) }
    self.init()
    readIds = try all("read").itemIds
    let listed = all("grown").flatMap { $0.split(separator: " ") }.map(String.init)
    let lastIds = Dictionary(listed.compactMap { $0.cut(at: ":") }) { first, _ in first }
    for thread in listed.isEmpty ? [] : try services.grownThreads() {
      guard let value = lastIds[String(thread.saved.bookmark.id)], let last = value.wholeNumber else {
        continue
      }
      countedIds += thread.newComments.filter { $0 <= last }
    }
    for watch in try services.watches() {
      // The field is empty if mutes hide all the matches.
      let values = all(watch.fieldName)
      guard !values.isEmpty else { continue }
      reports.append((watch, try values.itemIds + services.mutedNews(of: watch)))
    }
  }
}

extension [String] {
  /// Each text has ids with spaces or commas between them.
  var itemIds: [Int] {
    get throws { try flatMap { $0.split { $0 == " " || $0 == "," } }.map { try Item.id(from: String($0)) } }
  }
}

extension GrownThread {
  fileprivate var fieldValue: String { "\(saved.bookmark.id):\(newComments.last ?? 0)" }
}

extension Watch {
  /// A watch that has been replaced since the page was made has another.
  fileprivate var fieldName: String { "watch \(token)" }
}
