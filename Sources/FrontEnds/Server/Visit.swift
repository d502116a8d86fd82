import Documents
import HTTP
import HackerNews
import Services

/// One request, with what it takes to answer it.
struct Visit {
  let request: Request
  let options: Responder.Options
  let access: Access
  let cursors: Cursors
  let fetches: Fetches
  let services: Services
  let calendar: LocalCalendar
  var address: Address
  var arguments: Arguments
  /// What the form that led here has done.
  var outcome: Outcome?

  init(
    _ request: Request, options: Responder.Options, access: Access, cursors: Cursors, fetches: Fetches,
    services: Services
  ) {
    self.request = request
    self.options = options
    self.access = access
    self.cursors = cursors
    self.fetches = fetches
    address = Address(of: request)
    calendar = services.calendar
    arguments = Arguments(page: address.fields, calendar: calendar)
    self.services = services.applying(arguments)
  }

  var mayWrite: Bool { !options.isReadOnly }

  /// Where the user came from, if a link or a form says so. Whatever was sent, it is a place on this server.
  var backAddress: Address? {
    let fields = request.isRead ? arguments : Arguments(page: request.form, calendar: calendar)
    return fields.text(of: .back).map { Address(of: Request("GET", $0)) }
  }

  /// For addresses that go to other programs.
  var origin: String { access.publicOrigin(for: request) }

  /// Like `map`, for a list that can be long: it stops when the request is cancelled.
  func render<Row>(_ rows: [Row], by html: (Row) -> HTML) throws(ServiceError) -> [HTML] {
    try rows.map { (row) throws(ServiceError) in
      guard services.options.isCancelled?() != true else { throw .cancelled }
      return html(row)
    }
  }
}

extension Request {
  var host: Authority? { headers["host"].flatMap(Authority.init) }

  /// Only a proxy in front of us can speak TLS.
  var isOverTLS: Bool { headers["x-forwarded-proto"] == "https" }

  /// This server, as the client names it.
  var origin: String { (isOverTLS ? "https://" : "http://") + (headers["host"] ?? "localhost") }

  var isForAPI: Bool { ["v0", "api"].contains(segments.first) }
}
