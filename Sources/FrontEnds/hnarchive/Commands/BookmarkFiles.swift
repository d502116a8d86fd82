import Basics
import Documents
import HackerNews
import Platform
import Services

extension Parameter<String> {
  static let exportFile = output.explained(
    "Export to a file, which is replaced only once the new one is whole")
  static let exportFolder = text(
    "output_dir", as: "DIR", "Export a Markdown file for each bookmark, named by its id")
}

func exportBookmarks(_ request: BookmarksRequest, _ context: Context) throws {
  let arguments = context.arguments
  let chapters = try arguments.chapters()
  if let folder = try arguments[.exportFolder] { return try exportNotes(request, to: folder, context) }
  let path = try arguments.outputPath
  let standard: BookmarkFormat = context.wantsJSON && path == nil ? .jsonl : .json
  let format = try arguments[.bookmarkFormat] ?? path.flatMap(BookmarkFormat.init(path:)) ?? standard
  if path == nil, format != .json, format != .jsonl {
    try arguments.forbid([Signature](.json), with: .bookmarkFormat)
  }
  if format == .epub {
    try context.requireBinaryDestination()
  } else if let limit = ChapterRequest.signatures.first(where: arguments.has) {
    throw Failure.usage("\(limit.flag) needs --format epub; other exports have whole threads")
  }
  if let path, !arguments.has(.bookmarkFormat), BookmarkFormat(path: path) == nil {
    context.hint("The ending of \(path) names no format, so it gets JSON; --format chooses another.")
  }
  let page = try context.services.bookmarks(request)
  context.tell(about: page)
  let entries = page.rows
  let export = BookmarkExport(services: context.services, chapters: chapters)
  let write = { (output: Output) in try export.write(entries, as: format, to: output) }
  guard let path else { return try write(context.console.output) }
  try context.write(to: path, isPrivate: true, fill: write)
  try context.report(
    "Wrote \(entries.count.counting("bookmark")) to \(path).",
    json: ["exported": entries.count, "path": path])
}

private func exportNotes(_ request: BookmarksRequest, to folder: String, _ context: Context) throws {
  let arguments = context.arguments
  try arguments.forbid([Signature](.output) + ChapterRequest.signatures, with: .exportFolder)
  guard !folder.isEmpty, try arguments[.bookmarkFormat] ?? BookmarkFormat.markdown == .markdown else {
    throw Failure.usage("--output-dir takes a folder, and writes only Markdown")
  }
  let page = try context.services.bookmarks(request)
  context.tell(about: page)
  let notes = try NotesFolder(creating: folder)
  var writtenCount = 0
  var leftAlone: [String] = []
  for (position, saved) in page.rows.enumerated() {
    context.services.options.onProgress(
      WorkProgress("Exporting", done: position, of: page.rows.count, unit: "bookmarks"))
    let contents =
      try arguments.has(.withComments)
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

func importBookmarks(_ request: BookmarkImportRequest, _ context: Context) throws {
  let imported = try context.services.importBookmarks(request)
  let file = imported.file
  context.tell(imported.notices)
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
  let matching = imported.matchCount.map { count in
    let links = count.counting("link")
    return request.matchesLinks
      ? " \(links) led to a story." : " With --match-links, \(links) would bookmark a story in the archive."
  }
  let counts =
    "\(imported.addedCount.grouped) added, \(imported.knownCount.grouped) already there, \(file.skipped.count.grouped) skipped"
  try context.report("Read \(file.format): \(counts).\(matching ?? "")", json: imported.json)
}
