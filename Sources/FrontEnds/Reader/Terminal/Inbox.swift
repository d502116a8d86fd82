import Platform
import Services

/// Carries what other threads have done to the thread that owns the terminal.
final class Inbox: Sendable {
  enum Message: Sendable {
    case answer(SearchAnswer)
    case fetched(id: Int, failure: String?)
    case marked(outcome: String)
  }

  /// Readable when there are messages to take.
  let wakeDescriptor: Int32
  private let signalDescriptor: Int32
  private let messages = Channel<Message>()

  init() throws { (wakeDescriptor, signalDescriptor) = try makeWakePipe() }

  /// Starts a thread that leaves all signals to the terminal's.
  static func startWorker(_ body: @escaping @Sendable () -> Void) throws {
    _ = try Worker {
      var all = sigset_t()
      sigfillset(&all)
      pthread_sigmask(SIG_BLOCK, &all, nil)
      body()
    }
  }

  func send(_ message: Message) {
    messages.send(message)
    _ = write(signalDescriptor, "!", 1)
  }

  func takeAll() -> [Message] {
    var drained = [UInt8](repeating: 0, count: 256)
    while read(wakeDescriptor, &drained, drained.count) > 0 {}
    return messages.receiveAll()
  }

  /// Votes or favours on a thread of its own, and sends word of it.
  func mark(_ mark: AccountActions.Mark, on id: Int, with account: AccountActions) throws {
    try Self.startWorker { [self, act = account.mark] in
      do { send(.marked(outcome: try act(mark, id))) } catch { send(.marked(outcome: "\(error)")) }
    }
  }

  /// Fetches the thread around an item, on a thread of its own, and sends word of it.
  func fetchThread(around id: Int, with services: Services) throws {
    try Self.startWorker { [self] in
      do {
        try services.fetch(.threads(around: [id]))
        send(.fetched(id: id, failure: nil))
      } catch {
        send(.fetched(id: id, failure: "\(error)"))
      }
    }
  }
}
