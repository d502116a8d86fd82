import Basics
import Documents
import HackerNews
import Import
import JSON
import Platform
import Services
import TerminalText

/// Says what an import is doing, and how it understood its files.
final class ImportPrinter {
  private static let shownFaults = 100
  private static let shownNames = 20

  private let context: Context
  private let isDryRun: Bool
  private let start = monotonicSeconds()
  /// A folder of dumps is many files of one kind, which is told once.
  private var toldShapes: Set<String> = []
  private var passedOverCount = 0

  init(_ context: Context, isDryRun: Bool) {
    self.context = context
    self.isDryRun = isDryRun
  }

  func tell(_ event: Importer.Event, _ report: ImportReport) {
    switch event {
    case .progress:
      guard !context.isQuiet else { return }
      let rate = Int(Double(report.read) / max(0.001, monotonicSeconds() - start))
      context.console.statusLine.show(
        text:
          "\(isDryRun ? "Reading" : "Importing"): \(report.read.counting("item")), \(rate.grouped) a second")
    case .fault(let text):
      if report.badRecords + report.badFields <= Self.shownFaults {
        context.console.hint("hnarchive: \(text)")
      }
    case .failedFile(let text): context.console.hint("hnarchive: \(text)")
    case .passedOverFile(let name):
      passedOverCount += 1
      if passedOverCount <= Self.shownNames { context.hint("Passed over \(name), which is no dump.") }
    case .finishedFile(let name, let summary):
      if summary.mayHaveRowNumbers {
        context.warn(
          "the ids in \(name) run 1, 2, 3, which is too low for their dates; are they only row numbers?")
      }
      let unread = Self.list("column", summary.unreadColumns) + Self.list("table", summary.unreadTables)
      if !unread.isEmpty, toldShapes.insert(unread).inserted { context.hint("In \(name):\(unread)") }
    }
  }

  func show(_ item: Item) throws {
    if !context.wantsJSON { try context.console.print(lines(of: item) + [Line()]) }
  }

  func print(_ outcome: ImportOutcome) throws {
    let report = outcome.report
    let untold = report.badRecords + report.badFields - Self.shownFaults
    if untold > 0 { context.console.hint("hnarchive: and \(untold.counting("more fault"))") }
    let undated = report.files.reduce(0) { $0 + $1.summary.undatedStories }
    if undated > 0 {
      context.hint(
        "\(undated.counting("story has", "stories have")) no time here; 'day' lists only stories with one.")
    }
    if report.unsettledDays > 0 {
      context.hint(
        "The points of \(report.unsettledDays.counting("day")) look frozen near posting time; the next syncs settle them."
      )
    }
    try context.report(sentence(for: report), json: outcome.json)
  }

  private func sentence(for report: ImportReport) -> String {
    guard report.read > 0 else {
      return report.hasFaults ? "Nothing was imported." : "There are no records to import."
    }
    let formats = report.files.map(\.summary.format).uniqued.joined(separator: ", ")
    let outcome =
      isDryRun ? "nothing was stored" : "\(report.added.grouped) new, \(report.updated.grouped) updated"
    let faults = [(report.badRecords, "bad record"), (report.badFields, "bad field")].filter { $0.0 > 0 }
    return "Read \(report.read.counting("item")): \(outcome)"
      + faults.map { "; \($0.counting($1)) skipped" }.joined() + "."
      + (formats.isEmpty ? "" : " Format: \(formats).")
  }

  private func lines(of item: Item) -> [Line] {
    let fields: [(name: String, value: String?)] = [
      ("id", String(item.id)), ("type", item.type ?? "(unknown)"), ("by", item.by),
      ("time", item.time.map(Timestamp.iso) ?? "(unknown)"), ("title", item.plainTitle), ("url", item.url),
      ("text", item.text.map(Markup.plainLine)), ("score", item.score.map(String.init)),
      ("comments", item.descendants.map(String.init)), ("parent", item.container.map(String.init)),
      ("story", item.story.map(String.init)), ("kids", item.kids?.jsonText), ("parts", item.parts?.jsonText),
      ("dead", item.dead ? "true" : nil), ("deleted", item.deleted ? "true" : nil),
    ]
    return fields.compactMap { name, value in
      value?.nonEmpty.map { Line(name, .dim).padded(to: 10) + Line($0).truncated(to: 200, ellipsis: "...") }
    }
  }

  private static func list(_ kind: String, _ names: [String]) -> String {
    guard !names.isEmpty else { return "" }
    let shown = names.prefix(shownNames).map { $0.isEmpty ? "(unnamed)" : String($0.prefix(60)) }
    let more = names.count > shownNames ? " and \(names.count - shownNames) more" : ""
    return " \(names.count.counting(kind)) not read: \(shown.joined(separator: ", "))\(more)."
  }
}
