import Basics
import Platform

/// A post on disk, in the very file that the editor works on, until the site has accepted it.
package struct Draft: Sendable {
  /// A post that went out, and of which it is not known what became.
  package struct Attempt: Sendable {
    package let post: Post
    package let time: Int

    package init(post: Post, time: Int) {
      self.post = post
      self.time = time
    }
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

  package func attempt() throws -> Attempt? {
    try FileStamp(path: attemptPath).map { Attempt(post: try post(at: attemptPath), time: $0.writtenSecond) }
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
    for file in [path, attemptPath, path + ".lock"] { try Files.remove(file) }
  }

  /// This is on disk before the post goes out, so that even a killed command leaves word of it.
  func beginAttempt(with post: Post) throws {
    try Files.writePrivately(attemptPath, lines: Self.lines(of: post))
  }

  package func forgetAttempt() throws { try Files.remove(attemptPath) }

  private var attemptPath: String { path + ".sent" }

  private static func lines(of post: Post) -> [String] {
    (post.parent == nil ? ["Title: " + post.title, "URL: " + post.url, ""] : []) + [post.text]
  }

  private func post(at path: String) throws -> Post {
    var lines = TextDecoder.text(of: try Files.read(path)).lines.filter { !$0.hasPrefix(Self.noteMark) }[...]
    var post = Post(replyingTo: parent)
    func takeField(_ label: String) -> String {
      lines = lines.drop(while: \.trimmed.isEmpty)
      guard lines.first?.lowercased().hasPrefix(label) == true else { return "" }
      return lines.removeFirst().dropFirst(label.count).trimmed
    }
    if parent == nil {
      post.title = takeField("title:")
      post.url = takeField("url:")
    }
    // The first line keeps its indent, which makes it code.
    lines = lines.drop(while: \.trimmed.isEmpty)
    while lines.last?.trimmed.isEmpty == true { lines.removeLast() }
    post.text = lines.joined(separator: "\n")
    return post
  }
}
