import Archive
import Basics
import HackerNews

/// Tells "nothing happened" from "not fetched".
extension Context {
  /// A feed or a day older than this is worth a mention.
  private static let staleAge = 3 * 3600

  /// The UTC days that the local `days` touch, as far as the site has existed.
  func siteDays(touching days: ClosedRange<Day>) -> ClosedRange<Day>? {
    ClosedRange(from: .launch, through: Day(utc: calendar.now))?.intersection(
      ClosedRange(touching: calendar.times(of: days)))
  }

  /// Says so if the archive may lack stories of these days with `minPoints` or more.
  func hintAtMissingStories(on days: ClosedRange<Day>, minPoints: Int, library: Library) throws {
    guard let days = siteDays(touching: days) else { return }
    let coverage = try library.coverage(of: days)
    let lacking = coverage.filter { !$0.hasStories(from: minPoints) }
    guard let first = lacking.first?.day, let last = lacking.last?.day else {
      guard coverage.contains(where: \.isOpen), let lastLook = try library.value(of: .newestChecked) else {
        return
      }
      if case let age = calendar.now - lastLook, age > Self.staleAge {
        hint("The last sync was \(age.asAge); 'hnarchive sync' gets what is new.")
      }
      return
    }
    let thresholds = lacking.compactMap(\.storyPoints)
    let held =
      thresholds.count == lacking.count
      ? thresholds.max().map { "has only the stories with \($0) points or more" } : nil
    let period = lacking.count == 1 ? "\(first)" : "\(lacking.count.grouped) days from \(first) to \(last)"
    hint(
      "The archive \(held ?? "may lack stories") for \(period); "
        + "'hnarchive sync --day \((first...last).spelled) --stories-only' gets them all.")
  }
}
