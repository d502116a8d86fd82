import Basics
import Platform

/// A post on disk, in the very file that the editor works on, until the site has accepted it.
package struct Draft: Sendable {
  /// A post that went out, and of which it is not known what became.
  package struct Attempt: Sendable {
    package let post: Post
    package let time: Int
    fileprivate let path: String
  }

  private static let noteMark = "#|"
  private static let ending = ".txt"

  package let path: String
  private let parent: Int?

  /// There is one for each item that is answered.
  package init(replyTo id: Int, in folder: String) {
    path = "\(folder)/drafts/reply-\(id)\(Self.ending)"
    parent = id
  }

  package init(newStoryIn folder: String) {
    let paths = (1...).lazy.map { "\(folder)/drafts/story-\($0)\(Self.ending)" }
    self.init(path: paths.first { !Files.exists($0) } ?? folder, parent: nil)
  }

  private init(path: String, parent: Int?) {
    self.path = path
    self.parent = parent
  }

  /// Newest first.
  package static func all(in folder: String) -> [Draft] {
    let names = Files.names(in: folder + "/drafts").compactMap { $0.removingSuffix(ending) }
    let drafts = names.compactMap { name -> Draft? in
      if let id = name.removingPrefix("reply-")?.wholeNumber { return Draft(replyTo: id, in: folder) }
      return name.hasPrefix("story") ? Draft(path: "\(folder)/drafts/\(name)\(ending)", parent: nil) : nil
    }
    return drafts.sorted { ($0.changed ?? 0, $0.path) > ($1.changed ?? 0, $1.path) }
  }

  /// Nil if there is no such draft.
  package var changed: Int? { FileStamp(path: path)?.writtenSecond }

  package func post() throws -> Post { try Files.exists(path) ? post(at: path) : Post(replyingTo: parent) }

  /// Oldest first.
  package func attempts() throws -> [Attempt] {
    try attemptPaths.compactMap { path in
      try FileStamp(path: path).map { Attempt(post: try post(at: path), time: $0.writtenSecond, path: path) }
    }
  }

  /// The notes stand below the text, and are no part of it.
  package func save(_ post: Post, notes: [String]) throws {
    let below = notes.flatMap { $0.withoutControls.lines }.map { (Self.noteMark + " " + $0).trimmed }
    try Files.writePrivately(path, lines: Self.lines(of: post) + [""] + below)
  }

  /// Keeps two commands from sending one draft.
  package func lock() throws -> FileLock {
    try Files.createFolder(Files.folder(of: path))
    guard let lock = try FileLock(path: path + ".lock") else {
      throw Failure("another hnarchive has this draft open", kind: .tryLater)
    }
    return lock
  }

  package func remove() throws {
    for file in [path] + attemptPaths + [path + ".lock"] { try Files.remove(file) }
  }

  /// This is on disk before the post goes out, so that even a killed command leaves word of it.
  func beginAttempt(with post: Post) throws -> Attempt {
    let now = epochMilliseconds()
    let attempt = Attempt(post: post, time: now / 1000, path: "\(path).sent-\(now)")
    try Files.writePrivately(attempt.path, lines: Self.lines(of: post))
    return attempt
  }

  package func forget(_ attempt: Attempt) throws { try Files.remove(attempt.path) }

  private var attemptPaths: [String] {
    let folder = Files.folder(of: path)
    let paths = Files.names(in: folder).sorted().map { folder + "/" + $0 }
    return paths.filter { $0.removingPrefix(path + ".sent-")?.wholeNumber != nil }
  }

  private static func lines(of post: Post) -> [String] {
    (post.parent == nil ? ["Title: " + post.title, "URL: " + post.url, ""] : []) + [post.text]
  }

  private func post(at path: String) throws -> Post {
    var lines = TextDecoder.text(of: try Files.read(path)).lines.filter { !$0.hasPrefix(Self.noteMark) }[...]
    var post = Post(replyingTo: parent)
    if parent == nil { (post.title, post.url) = Self.takeHeading(from: &lines) }
    // The first line keeps its indent, which makes it code.
    lines = lines.drop(while: \.trimmed.isEmpty)
    while lines.last?.trimmed.isEmpty == true { lines.removeLast() }
    post.text = lines.joined(separator: "\n")
    return post
  }

  /// The two fields may stand in either order, and an editor may have wrapped the title.
  private static func takeHeading(from lines: inout ArraySlice<String>) -> (title: String, url: String) {
    func label(of line: String) -> String? { ["title:", "url:"].first(where: line.lowercased().hasPrefix) }
    lines = lines.drop(while: \.trimmed.isEmpty)
    let block = lines.prefix { !$0.trimmed.isEmpty }
    guard var current = block.first.flatMap(label),
      let last = block.lastIndex(where: { label(of: $0) != nil })
    else {
      return ("", "")
    }
    var values: [String: [String]] = [:]
    for line in block[...last] {
      current = label(of: line) ?? current
      values[current, default: []].append(line.dropFirst(label(of: line)?.count ?? 0).trimmed)
    }
    lines = lines[(last + 1)...]
    return (
      values["title:", default: []].joined(separator: " ").trimmed, values["url:", default: []].joined()
    )
  }
}
