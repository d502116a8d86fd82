import Basics
import Documents
import HTTP
import Services

extension Fetches {
  /// A fetch that ends within this time needs no page of its own.
  private static let secondsOfPatience = 2.0

  /// Starts it. Returns nil once it has ended well, or else the way to its progress, which later leads `back`.
  func follow(_ remedy: Remedy, leading back: String?) throws -> Response? {
    try start(remedy)
    guard let outcome = wait(for: remedy, seconds: back == nil ? .infinity : Self.secondsOfPatience) else {
      return .redirect(to: remedy.address.with(.back, back).description)
    }
    try outcome.get()
    return nil
  }
}

extension Visit {
  func fetching() throws -> Response {
    let back = backAddress ?? Address("/")
    switch fetches.state(of: try Remedy(arguments)) {
    case .running(let progress): return response(fetchingPage(at: progress, back: back))
    case .ended(.failure(let error), _): throw error
    case .ended, nil: return .redirect(to: back.description)
    }
  }

  /// With `--fetch`, gets a missing thread before it is shown. Returns the way to its progress if that takes long.
  func fetchThreadIfMissing() -> Response? {
    // A list that is being kept opens all its threads, and takes them as they are.
    guard address.path == "/item", request.headers["x-keeping"] == nil,
      let id = try? arguments[.id], fetches.state(of: .syncThread(id)) == nil
    else { return nil }
    let story = try? services.story(of: services.item(id))
    let holding = try? story.flatMap { try services.holdings(of: [$0])[$0.id] }
    guard holding?.thread != .whole else { return nil }
    // After a failure, the page shows what there is, with a button that says what goes wrong.
    return try? fetches.follow(.syncThread(id), leading: address.description)
  }

  private func fetchingPage(at progress: WorkProgress?, back: Address) -> View {
    let share = progress.flatMap { progress in
      progress.total.map { total -> HTML in #" max="\#(max(1, total))" value="\#(progress.done)""# }
    }
    let words = progress.map { progress in
      "\(progress.phase): \(progress.done.grouped)\(progress.total.map { " of \($0.grouped)" } ?? "") \(progress.unit)"
    }
    let content: HTML = """
      <div class="message"><h1>Fetching…</h1><div id="progress"><progress aria-label="Progress"\(share)></progress>\
      <p>\(words ?? "Asking Hacker News")</p></div>\
      <p class="aside">It goes on if you leave. <a href="\(back)" data-returns>Go back</a></p></div>\
      <noscript><meta http-equiv="refresh" content="2"></noscript>
      """
    return View(title: "Fetching", content: content)
  }
}
