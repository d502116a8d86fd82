import Platform

/// One transfer on a connection of its own. Nothing repeats it, whatever becomes of it.
package struct SingleTransfer {
  private let transfer: Transfer

  /// With a `form`, it is a POST.
  package init(url: String, service: Service, form: String? = nil) {
    transfer = Transfer(token: 0, service: service, url: url, timeout: service.timeout, form: form)
  }

  init(url: String, service: Service, into file: Transfer.File?) {
    transfer = Transfer(token: 0, service: service, url: url, timeout: service.timeout, file: file)
  }

  /// `onWait` hears ten times a second how many bytes have come, and can throw to give up.
  package func reply(onWait: (_ receivedCount: Int) throws -> Void = { _ in }) throws -> Result<
    Reply, RequestFailure
  > {
    let pipe = try makeWakePipe()
    defer { for end in [pipe.readingEnd, pipe.writingEnd] { close(end) } }
    let session = CurlSession(connections: 1, wakeDescriptor: pipe.readingEnd)
    if var refusal = session.start(transfer) {
      refusal.mayHaveArrived = false
      return .failure(refusal)
    }
    while true {
      if let result = session.poll(seconds: 0.1).first?.result { return result }
      try onWait(session.receivedCount)
    }
  }
}
