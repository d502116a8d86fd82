import Basics
import HackerNews
import Interchange
import JSON
import Platform
import SearchText
import Services

func exportBookmarks(_ words: [String], _ context: Context) throws {
  let arguments = context.arguments
  let query = try Query(parsing: words.joined(separator: " "), calendar: context.calendar)
  if let folder = arguments["--output-dir"] { return try exportNotes(matching: query, to: folder, context) }
  let path = arguments["--output"].flatMap { $0 == "-" ? nil : $0 }
  let standard: BookmarkFormat = context.wantsJSON && path == nil ? .jsonl : .json
  let format = try arguments.choice("--format") ?? path.flatMap(BookmarkFormat.init(path:)) ?? standard
  if let path, !arguments.has("--format"), BookmarkFormat(path: path) == nil {
    context.hint("The ending of \(path) names no format, so it gets JSON; --format chooses another.")
  }
  let page = try context.services.bookmarks(matching: query, limit: try arguments.limit())
  context.tell(about: page)
  let entries = page.rows
  let export = BookmarkExport(
    calendar: context.calendar, contentsOf: arguments.has("--with-comments") ? context.services.contents : nil
  )
  let write = { (output: Output) in try export.write(entries, as: format) { try output.write($0.utf8) } }
  guard let path else { return try write(context.console.output) }
  try context.write(to: path, isPrivate: true, fill: write)
  try context.report(
    "Wrote \(entries.count.counting("bookmark")) to \(path).",
    json: ["exported": entries.count, "path": path])
}

private func exportNotes(matching query: Query, to folder: String, _ context: Context) throws {
  let arguments = context.arguments
  try arguments.forbid(["--output"], with: "--output-dir")
  guard !folder.isEmpty, try arguments.choice("--format") ?? BookmarkFormat.markdown == .markdown else {
    throw Failure.usage("--output-dir takes a folder, and writes only Markdown")
  }
  let page = try context.services.bookmarks(matching: query, limit: try arguments.limit())
  context.tell(about: page)
  let notes = try NotesFolder(creating: folder)
  var writtenCount = 0
  var leftAlone: [String] = []
  for (position, saved) in page.rows.enumerated() {
    context.onProgress(Progress("Exporting", done: position, of: page.rows.count, unit: "bookmarks"))
    let contents =
      try arguments.has("--with-comments")
      ? context.services.contents(ofBookmark: saved.bookmark.id) : BookmarkContents()
    let note = BookmarkNote(saved, contents: contents, calendar: context.calendar)
    switch try notes.write(note) {
    case .written: writtenCount += 1
    case .leftAlone: leftAlone.append(note.fileName)
    case .unchanged: break
    }
  }
  if !leftAlone.isEmpty {
    let names = leftAlone.prefix(10).joined(separator: ", ") + (leftAlone.count > 10 ? " and more" : "")
    context.warn(
      "left \(leftAlone.count.counting("file")) alone that hnarchive did not write, or that you have edited: "
        + "\(names). Move a file away to have it written again")
  }
  try context.report(
    "Exported \(page.rows.count.counting("bookmark")) to \(folder); \(writtenCount.counting("file")) changed.",
    json: ["exported": page.rows.count, "path": folder, "changed": writtenCount, "left_alone": leftAlone])
}

func importBookmarks(_ paths: [String], _ context: Context) throws {
  guard paths.count == 1 else {
    throw Failure.usage("bookmarks import needs one file, or - for standard input")
  }
  var file = try BookmarkFile(
    reading: try ByteSource(path: paths[0]), now: context.calendar.now,
    dateOrder: try context.arguments.choice("--date-order"))
  let matchesLinks = context.arguments.has("--match-links")
  let stories = try submissions(of: file.linkedPages, areRequired: matchesLinks, context)
  let matchCount = stories.count { $0 != nil }
  if matchesLinks { file.bookmarkLinkedPages(as: stories) }
  let added = try context.services.adopt(file.bookmarks, revivingRemoved: true)
  let reasons = Dictionary(grouping: file.skipped, by: \.reason)
  for reason in file.skipped.map(\.reason).uniqued.prefix(100) {
    let places = reasons[reason]?.map(\.place) ?? []
    let more = places.count > 3 ? " and \((places.count - 3).grouped) more" : ""
    context.hint("Skipped \(places.prefix(3).joined(separator: ", "))\(more): \(reason).")
  }
  if let first = file.undated.first {
    context.warn(
      "\(file.undated.count.counting("entry is", "entries are")) dated today; at \(first.place), \(first.reason)"
    )
  }
  let known = file.bookmarks.count - added
  let links = matchCount.counting("link")
  let matching =
    matchesLinks
    ? " \(links) led to a story." : " With --match-links, \(links) would bookmark a story in the archive."
  try context.report(
    "Read \(file.format): \(added.grouped) added, \(known.grouped) already there, \(file.skipped.count.grouped) skipped."
      + (stories.isEmpty ? "" : matching),
    json: [
      "format": file.format, "added": added, "already_there": known, "skipped": file.skipped.count,
      "matched": matchesLinks ? matchCount : 0, "would_match": matchesLinks ? 0 : matchCount,
      "problems": file.skipped.map { ["place": $0.place, "reason": $0.reason] as JSONObject },
    ])
}

/// Bookmarks need no archive, so without `areRequired` this is empty if there is none that can be searched.
private func submissions(of pages: [WebAddress], areRequired: Bool, _ context: Context) throws -> [Int?] {
  guard !pages.isEmpty else { return [] }
  guard areRequired else { return (try? context.services.bestSubmissions(of: pages))?.rows ?? [] }
  let page = try context.services.bestSubmissions(of: pages)
  context.tell(about: page)
  return page.rows
}
