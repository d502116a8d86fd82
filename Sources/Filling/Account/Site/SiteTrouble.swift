import Basics

/// Why the site has not done what was asked.
package enum SiteTrouble: Error, Equatable {
  /// Nothing was sent.
  case unreachable(String)
  /// The request may have been acted on.
  case noAnswer(String)
  case throttled
  case signedOut
  /// With the page's words, if they are few enough to be a message.
  case unrecognised(saying: String?)
  case refused(String)
  case tooFast

  /// `address` is where a person can see for themselves.
  func failure(seeAt address: String) -> Failure {
    switch self {
    case .unreachable(let cause): Failure("cannot reach the site (\(cause))", kind: .tryLater)
    case .noAnswer(let cause): Failure("the site gave no answer (\(cause)); see \(address)", kind: .tryLater)
    case .throttled: Failure("the site is turning away requests; try again later", kind: .tryLater)
    case .tooFast:
      Failure("the site says that you are posting too fast; try again in some hours", kind: .tryLater)
    case .signedOut: Failure("the site no longer takes your cookie; 'hnarchive login' gets a new one")
    case .refused(let reason): Failure("\(reason); see \(address)")
    case .unrecognised(let words):
      Failure(
        "the site gave a page that hnarchive does not know\(words.map { " (\"\($0)\")" } ?? ""), "
          + "so nothing more was sent; go on in a browser at \(address)")
    }
  }
}
