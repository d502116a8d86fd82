import Basics
import SQLite
import Storage

/// Why a service could not answer.
package enum ServiceError: Error, Equatable {
  /// As much as an exit code or an HTTP status can tell.
  package enum Kind: Sendable {
    case invalidRequest, notFound, tryLater, failed
  }

  package enum File: Sendable {
    case archive, state
  }

  case mistake(Mistake)
  /// In words that suit every front end.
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
  init(_ error: any Error, at location: ArchiveLocation) {
    switch error {
    case let typed as ServiceError: self = typed
    case let mistake as Mistake: self = .mistake(mistake)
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
    case .mistake, .invalidRequest, .readOnly: .invalidRequest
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
}
