import Basics
import SQLite
import Storage

/// Why a service could not answer.
package enum ServiceError: Error, Equatable, CustomStringConvertible {
  /// As much as an exit code or an HTTP status can tell.
  package enum Kind: Sendable {
    case invalidRequest, notFound, tryLater, failed
  }

  package enum File: Sendable {
    case archive, state
  }

  case invalidRequest(String)
  case noArchive(path: String)
  case itemNotArchived(Int)
  case storyHasNoArticle(Int)
  case articleNotSaved(Int)
  /// Another process is writing in a way that shuts this request out.
  case busy(path: String)
  case cancelled
  case readOnly
  /// And it may not be built.
  case noIndex
  case damaged(File, finding: String)
  /// The file is another program's, or is damaged beyond recognition.
  case notOurFile(String)
  /// What a service or another program did, and a later try may get past.
  case passingTrouble(String)
  /// What a file or the system did, in its own words.
  case failed(String)

  /// Sorts any error of the modules below.
  package init(_ error: any Error, at location: ArchiveLocation) {
    switch error {
    case let typed as ServiceError: self = typed
    case let missing as MissingArchive: self = .noArchive(path: missing.path)
    case let unusable as UnusableFile where unusable.reason != .newer:
      self = .notOurFile(unusable.description)
    case let failure as Failure where failure.kind == .usage: self = .invalidRequest(failure.description)
    case let failure as Failure where failure.kind == .tryLater: self = .passingTrouble(failure.description)
    case let failure as DatabaseError where failure.isInterrupt: self = .cancelled
    case let failure as DatabaseError where failure.isBusy: self = .passingTrouble(failure.description)
    case let failure as DatabaseError where failure.isDamage && location.owns(failure.path):
      self.init(damage: failure, at: location)
    default: self = .failed("\(error)")
    }
  }

  /// One connection reads both files, and SQLite does not say in which of them it met damage.
  private init(damage: DatabaseError, at location: ArchiveLocation) {
    if location.hasState, (try? FileFormat.state.damage(at: location.statePath)) != nil {
      self = .damaged(.state, finding: damage.naming(location.statePath).description)
    } else {
      self = .damaged(.archive, finding: damage.description)
    }
  }

  package var kind: Kind {
    switch self {
    case .invalidRequest, .readOnly: .invalidRequest
    case .noArchive, .itemNotArchived, .storyHasNoArticle, .articleNotSaved: .notFound
    case .busy, .cancelled, .noIndex, .passingTrouble: .tryLater
    case .damaged, .notOurFile, .failed: .failed
    }
  }

  package var remedy: Remedy? {
    switch self {
    case .noArchive: .sync
    case .itemNotArchived(let id): .syncThread(id)
    case .articleNotSaved(let id): .syncArticles(of: id)
    case .noIndex: .reindex
    default: nil
    }
  }

  package var description: String {
    switch self {
    case .invalidRequest(let text), .notOurFile(let text), .passingTrouble(let text), .failed(let text):
      return text
    case .noArchive(let path): return MissingArchive(path: path).description
    case .itemNotArchived(let id):
      return "item \(id) is not in the archive; '\(Remedy.syncThread(id).command)' gets it"
    case .storyHasNoArticle(let id): return "item \(id) links to no article"
    case .articleNotSaved(let id):
      return "the article is not saved; '\(Remedy.syncArticles(of: id).command)' gets it"
    case .busy(let path): return "another sync, import or reindex is writing to \(path)"
    case .cancelled: return "the request was cancelled"
    case .readOnly: return "the archive is open only for reading"
    case .noIndex: return "the search index is not built yet; '\(Remedy.reindex.command)' builds it"
    case .damaged(let file, let finding):
      let part = file == .state ? "--state-only" : "--archive-only"
      return "\(finding); 'hnarchive restore FILE \(part) --force' puts a backup in its place"
    }
  }
}
