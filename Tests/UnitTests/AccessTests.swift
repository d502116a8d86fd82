import Basics
import HTTP
import Server
import Support
import Testing

/// What a server off loopback does, with requests that cross no socket.
struct AccessTests {
  private static let token = "0123456789abcdef"
  private let archive: TestArchive
  private let site: Responder

  init() throws {
    archive = try TestArchive([.story(1, "One")])
    let access = Access(
      listeningOn: Authority(host: "0.0.0.0", port: 4680), names: ["attic"], token: Token(Self.token),
      hasOpenAPIs: false)
    site = Responder(services: archive.services, access: access, options: Responder.Options())
  }

  private func get(_ target: String, from client: String, cookie: String? = nil) -> Response {
    var headers = ["host": "attic:4680", "user-agent": "Firefox/1"]
    headers["cookie"] = cookie
    return site.response(to: Request("GET", target, headers: headers, client: client))
  }

  @Test func aCookieWorksOnlyFromTheAddressThatGotIt() throws {
    let swap = get("/?token=" + Self.token, from: "192.0.2.7")
    let cookie = try #require(swap.headers["Set-Cookie"]?.cut(at: ";")?.before)
    let statuses = ["192.0.2.7", "192.0.2.8", "127.0.0.1"].map { get("/", from: $0, cookie: cookie).status }
    #expect(statuses == [.ok, .unauthorized, .unauthorized])
  }

  @Test func aBrowserOnThisMachineGetsNoCookieForTheMachinesName() {
    let moving = get("/?token=" + Self.token, from: "127.0.0.1")
    #expect(moving.headers["Set-Cookie"] == nil)
    #expect(moving.headers["Refresh"]?.hasSuffix(".localhost:4680/?token=" + Self.token) == true)
  }
}
