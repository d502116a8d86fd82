import HackerNews

/// What is wrong with a request. Each front end words it, with the parameters spelled in its own way.
package enum Mistake: Error, Equatable {
  case missing(Signature)
  case missingOneOf([Signature])
  case badValue(Signature, String, expected: String)
  case unknownChoice(Signature, String)
  case tooHigh(Signature, most: Int, asked: Int)
  case conflict(Signature, with: Signature)
  case needs(Signature, oneOf: [Signature])
  /// The operation has no parameter of this name.
  case notTaken(String, by: String, whichTakes: [Signature])
  case backwardsPeriod(since: Day, until: Day)
  /// Some of a trend's queries are about comments, and some are not.
  case mixedScopes
  case unknownWatch(String, nearest: String?)
  case watchExists(Watch)
  /// The bookmark has tags or a note.
  case unconfirmedRemoval(id: Int)
}
