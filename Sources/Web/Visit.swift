import HTTP
import HackerNews
import Services

/// One request, with what it takes to answer it.
struct Visit {
  let request: Request
  let options: Site.Options
  let services: Services
  let calendar: Calendar
  var address: Address

  init(_ request: Request, options: Site.Options, services: Services) {
    self.request = request
    self.options = options
    address = Address(of: request)
    self.services = services.applying(NamedValues(address.fields))
    calendar = services.calendar
  }

  var parameters: NamedValues { NamedValues(address.fields) }
  var mayWrite: Bool { !options.isReadOnly }

  /// This server, as the client names it.
  var origin: String {
    (request.isOverTLS ? "https://" : "http://") + (request.headers["host"] ?? "localhost")
  }
}

extension Request {
  /// Only a proxy in front of us can speak TLS.
  var isOverTLS: Bool { headers["x-forwarded-proto"] == "https" }
}
