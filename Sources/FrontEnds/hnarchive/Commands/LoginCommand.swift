import Account
import Basics
import Platform
import Services
import Settings

extension Command {
  static let login = Command(
    name: "login", summary: "Log in to the site, to vote, reply and submit", forms: ["[NAME] [--cookie]"],
    details: """
      It asks for your password, or reads it as one line from a pipe, and keeps only the cookie that the site gives. \
      If the site asks for a captcha, log in with a browser and give --cookie the value of its cookie 'user'. None of \
      the account commands has been tried on the live site.
      """,
    examples: ["login pg", "login --cookie"]
  ) { Variant(taking: [Signature](names, cookie), run: logIn) }

  static let logout = Command(
    name: "logout", summary: "Forget the site's cookie",
    details: "The site is not told, because that could end your browser's session too.", examples: ["logout"]
  ) {
    Variant { context in
      let wasLoggedIn = try CookieFile(in: context.settings.privateFolder).forget()
      try context.report(
        wasLoggedIn ? "Logged out." : "You were not logged in.", json: ["changed": wasLoggedIn])
    }
  }
}

private let names = Parameter.text("name").repeated.asWords("your name")
private let cookie = Parameter.flag("cookie", "Ask for the browser's cookie instead of a password")

private func logIn(_ context: Context) throws {
  let words = try context.arguments[names] ?? []
  // A word that is no name may be a secret, so it is not repeated.
  guard words.count <= 1, words.allSatisfy(Cookie.isName) else {
    throw Failure.usage("login takes only your name; it asks for the password or the cookie itself")
  }
  let login = try Login(settings: context.settings)
  let name: String
  if context.arguments.has(cookie) {
    name = try login.logIn(withPasted: try context.ask("cookie", isSecret: true), as: words.first)
  } else {
    let known = words.first ?? context.settings[.username].nonEmpty
    guard known != nil || Keyboard.isTerminal else { throw Mistake.missing(names.signature) }
    let asked = try known ?? context.ask("name", isSecret: false).trimmed
    name = try login.logIn(as: asked, password: try context.ask("password for \(asked)", isSecret: true))
  }
  if context.settings[.username].isEmpty {
    var file = try ConfigFile(environment: context.settings.environment)
    try file.save(name, for: .username)
  }
  try context.report("Logged in as \(name).", json: ["name": name])
}

extension Context {
  fileprivate func ask(_ what: String, isSecret: Bool) throws -> String {
    // Ctrl-C must not leave the terminal without its echo.
    let answer = try CurrentProcess.catchingStopSignals {
      try Keyboard.answer(to: what.capitalizedFirst + ": ", isSecret: isSecret)
    }
    guard let answer, !answer.isEmpty else { throw Failure.usage("no \(what) was given") }
    return answer
  }
}
