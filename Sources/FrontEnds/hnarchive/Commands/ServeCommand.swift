import Basics
import HTTP
import JSON
import Platform
import Server
import Services
import Settings

extension Command {
  static let serve = Command(
    name: "serve", summary: "Serve the archive to browsers, feed readers and API clients",
    details: """
      It prints the address to open, which ends with a token that outlasts a restart, and runs until it is stopped. \
      Atom feeds are at /search.atom?q=, /day.atom, /catchup.atom and more; the pages link to them with \
      a key that only reads feeds. Firebase's API is at /v0/ and Algolia's at /api/v1/. They need the token only off \
      loopback, or with --allow-host or --token-file.
      """,
    examples: ["serve --open", "serve --listen 0.0.0.0:4680 --read-only"]
  ) {
    Variant(
      taking: [Signature](
        listen, readOnly, .fetch.explained("Fetch a thread that is not archived when it is opened"),
        opensBrowser,
        allowHost, tokenFile, queryTime) + [Setting.minPoints.option], run: runServer)
  }
}

private let standardAddress = Authority(host: "127.0.0.1", port: 4680)
private let listen = Parameter<Authority>(
  "listen", as: "HOST:PORT", "Where to listen (default: \(standardAddress)); port 0 picks a free one",
  expected: "a host and a port from 0 to 65535, as in \(standardAddress)"
) { text, _ in
  Authority(text.wholeNumber == nil ? text : "\(standardAddress.host):\(text)").flatMap {
    $0.port == nil ? nil : $0
  }
}
private let readOnly = Parameter.flag("read_only", "Refuse every change")
private let opensBrowser = Parameter.flag("open", "Open the address in a browser")
private let allowHost = Parameter<String>(
  "allow_host", as: "NAME", "Answer to this host name too, as behind a proxy; can be repeated",
  expected: "a name such as hn.example.net"
) { text, _ in Authority(text)?.host }.repeated
private let tokenFile = Parameter.text(
  "token_file", as: "FILE", "Keep the token in this file, and have the APIs ask for it too")
private let queryTime = Parameter.duration("query_time", "Stop a query after so long (default: 10s)")

private func runServer(_ context: Context) throws {
  let arguments = context.arguments
  var options = Responder.Options()
  options.isReadOnly = arguments.has(readOnly)
  options.fetchesOnOpening = arguments.has(.fetch)
  options.querySeconds = try arguments[queryTime] ?? options.querySeconds
  options.onFailure = { Console.report(Failure($0)) }
  try arguments.forbid([Signature](.fetch), with: readOnly)
  let wanted = try arguments[listen] ?? standardAddress
  let names = try arguments[allowHost] ?? []
  try HTTPServer.requireLibrary()
  let listener = try Listener(on: wanted)
  let address = listener.address
  try listener.reserveLocalhost()
  let services = try context.servingServices(mayWrite: !options.isReadOnly)
  let token = try Token(
    keptIn: try arguments[tokenFile]
      ?? Token.standardPath(forArchive: services.archivePath, in: context.settings.privateFolder))
  let machine = CurrentProcess.hostName
  let ownNames = [wanted.host] + (address.isLoopback ? [] : [machine, machine + ".local"])
  let hasOpenAPIs = address.isLoopback && names.isEmpty && !arguments.has(tokenFile)
  let access = Access(listeningOn: address, names: names + ownNames, token: token, hasOpenAPIs: hasOpenAPIs)
  let responder = Responder(services: services, access: access, options: options)
  let shown = Authority(host: address.isEverywhere ? machine : address.host, port: address.port)
  let start = "http://\(shown)/?token="
  CurrentProcess.shareFreedMemory()
  CurrentProcess.catchStopSignals()
  try HTTPServer(answer: responder.response).run(on: listener) {
    try context.announce(start + token.text)
    if arguments.has(opensBrowser) { try context.openInBackground(start + access.issueTicket()) }
    while CurrentProcess.stopSignal == nil { pause(seconds: 0.2) }
  }
  responder.waitForFetches()
  CurrentProcess.forgetStopSignal()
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
    return serving.silent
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
