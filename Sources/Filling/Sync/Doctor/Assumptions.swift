import Basics
import HackerNews
import Settings
import Upstream

/// Tests what sync assumes of the services, with a few reading requests. Each test goes by what the earlier ones saw.
package final class Assumptions {
  package struct Outcome: Sendable {
    package let service: String
    package let assumption: String
    /// Nil if it holds.
    package let breach: String?
    /// False if an earlier test, or the site's own state, left nothing to test it with.
    package var wasTested = true
  }

  struct Untestable: Error {}

  package private(set) var outcomes: [Outcome] = []
  /// Firebase's newest item, which tells the site's time.
  package internal(set) var newest: Item?
  /// A story from the top feed, as Firebase has it.
  var story: Item?

  let settings: Settings
  let firebase: Firebase
  let algolia: Algolia

  package init(settings: Settings) {
    self.settings = settings
    let timeout = settings.seconds(.timeout)
    firebase = Firebase(url: settings.url(.firebaseURL), concurrency: 1, timeout: timeout)
    algolia = Algolia(url: settings.url(.algoliaURL), requestsAnHour: 1, concurrency: 1, timeout: timeout)
    testFirebase()
    testAlgolia()
    testDump()
  }

  /// Returns what `body` has found, unless the assumption is broken or cannot be tested.
  @discardableResult func test<Value>(_ service: String, _ assumption: String, _ body: () throws -> Value)
    -> Value?
  {
    do {
      let value = try body()
      outcomes.append(Outcome(service: service, assumption: assumption, breach: nil))
      return value
    } catch is Untestable {
      outcomes.append(Outcome(service: service, assumption: assumption, breach: nil, wasTested: false))
    } catch {
      let breach = "\(error)".replacing(RequestFailure.doctorsNote, with: "")
      outcomes.append(Outcome(service: service, assumption: assumption, breach: breach))
    }
    return nil
  }

  func given<Value>(_ value: Value?) throws -> Value {
    guard let value else { throw Untestable() }
    return value
  }

  func expect(_ holds: Bool, else breach: @autoclosure () -> String) throws {
    if !holds { throw Failure(breach()) }
  }
}
