import Basics
import HTTP
import JSON
import Platform
import Services
import Settings
import Web

extension Command {
  static let serve = Command(
    name: "serve", summary: "Serve the archive to browsers, feed readers and API clients",
    details: """
      It prints the address to open, which ends with a token that outlasts a restart, and runs until it is stopped. \
      Atom feeds are at /search.atom?q=, /day.atom, /bookmarks.atom and /watch/NAME.atom; the pages link to them with \
      a key that only reads feeds. Firebase's API is at /v0/ and Algolia's at /api/v1/. They need the token only off \
      loopback, or with --allow-host or --token-file.
      """,
    options: [
      Option(
        "--listen", value: "HOST:PORT",
        "Where to listen (default: \(standardAddress)); port 0 picks a free one"),
      Option("--read-only", "Refuse every change"),
      Option("--fetch", "Offer buttons that fetch what is not archived"),
      Option("--open", "Open the address in a browser"),
      Option(
        "--allow-host", value: "NAME", "Answer to this host name too, as behind a proxy; can be repeated"),
      Option("--token-file", value: "FILE", "Keep the token in this file, and have the APIs ask for it too"),
      Option("--query-time", value: "DURATION", "Stop a query after so long (default: 10s)"),
    ],
    examples: ["serve --open", "serve --listen 0.0.0.0:4680 --read-only"]
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(0)
    var options = Site.Options()
    options.isReadOnly = arguments.has("--read-only")
    options.mayFetch = arguments.has("--fetch")
    options.querySeconds = try arguments.seconds("--query-time") ?? options.querySeconds
    options.onFailure = { Console.report(Failure($0)) }
    if options.isReadOnly { try arguments.forbid(["--fetch"], with: "--read-only") }
    let wanted = try listeningAddress(arguments["--listen"] ?? standardAddress.description)
    let names = try arguments.all("--allow-host").map(hostName)
    try Server.requireLibrary()
    let listener = try Listener(on: wanted)
    let address = listener.address
    try listener.reserveLocalhost()
    let services = try context.servingServices(mayWrite: !options.isReadOnly)
    let token = try Token(
      keptIn: arguments["--token-file"]
        ?? Token.standardPath(forArchive: services.location.path, in: context.settings.privateFolder))
    let machine = CurrentProcess.hostName
    let ownNames = [wanted.host] + (address.isLoopback ? [] : [machine, machine + ".local"])
    let hasOpenAPIs = address.isLoopback && names.isEmpty && arguments["--token-file"] == nil
    let access = Access(listeningOn: address, names: names + ownNames, token: token, hasOpenAPIs: hasOpenAPIs)
    let site = Site(services: services, access: access, options: options)
    let shown = Authority(host: address.isEverywhere ? machine : address.host, port: address.port)
    let start = "http://\(shown)/?token="
    CurrentProcess.shareFreedMemory()
    CurrentProcess.catchStopSignals()
    try Server(answer: site.response).run(on: listener) {
      try context.announce(start + token.text)
      if arguments.has("--open") { try context.openInBackground(start + access.issueTicket()) }
      while CurrentProcess.stopSignal == nil { pause(seconds: 0.2) }
    }
    CurrentProcess.forgetStopSignal()
  }
}

private let standardAddress = Authority(host: "127.0.0.1", port: 4680)

private func listeningAddress(_ text: String) throws -> Authority {
  let whole = text.wholeNumber == nil ? text : "\(standardAddress.host):\(text)"
  guard let address = Authority(whole), address.port != nil else {
    throw Failure.usage(
      "--listen needs a host and a port from 0 to 65535, as in \(standardAddress), not '\(text)'")
  }
  return address
}

private func hostName(_ text: String) throws -> String {
  guard let name = Authority(text)?.host else {
    throw Failure.usage("--allow-host needs a name such as hn.example.net, not '\(text)'")
  }
  return name
}

extension Context {
  /// Services for a front end that keeps running. A missing archive may yet come, but a broken one is said at once.
  func servingServices(mayWrite: Bool) throws -> Services {
    let serving = services.with { options in
      options.mayWrite = mayWrite
      options.mapsArchive = false
    }
    do {
      try serving.prepareForSearching()
    } catch .noArchive, .noIndex {
      // Each request that needs it says what to do.
    }
    console.clearProgress()
    return serving.with { options in
      options.onDelay = nil
      options.onProgress = { _ in }
    }
  }

  fileprivate func announce(_ url: String) throws {
    try wantsJSON
      ? console.print(json: ["url": url] as JSONObject) : console.print("Serving the archive at \(url)")
    try console.output.flush()
  }

  /// A browser that was not running yet keeps the command until it ends.
  fileprivate func openInBackground(_ url: String) throws {
    _ = try Worker { [environment = settings.environment] in
      do { try Browser.open(url, environment: environment, silent: true) } catch { Console.report(error) }
    }
  }
}
