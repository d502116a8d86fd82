import HTTP
import Platform
import Testing

struct LanesTests {
  private let events = Channel<String>()
  private let release = Channel<Bool>()
  private let lanes: Lanes

  init() {
    var allowance = Lanes.Allowance()
    allowance.processorSeconds = 0.001
    lanes = Lanes(lightWidth: 1, heavyWidth: 1, allowance: allowance)
  }

  /// Starts a request that works until it is released or told to stop.
  private func start(_ name: String, as weight: Lanes.Weight, isUnwanted: Locked<Bool> = Locked(false)) throws
    -> Worker
  {
    try Worker {
      let answer = try? lanes.pass(as: weight) {
        isUnwanted.withLock { $0 }
      } doing: { turn in
        events.send("\(name) began")
        while !release.isClosed, !turn.isOver {}
        if turn.isOver { events.send("\(name) stopped") }
        return "answered"
      }
      events.send("\(name) \(answer ?? "dropped")")
    }
  }

  private func answerLightRequest() throws -> Bool? {
    try lanes.pass(as: .light, unless: { false }, doing: { _ in true })
  }

  @Test(arguments: [Lanes.Weight.light, .heavy]) func onlyAFewWorkAtATime(weight: Lanes.Weight) throws {
    let lanes = Lanes(lightWidth: 2, heavyWidth: 2)
    let counts = Locked((now: 0, most: 0, done: 0))
    let workers = try (1...8).map { _ in
      try Worker {
        _ = try? lanes.pass(as: weight) {
          false
        } doing: { _ in
          counts.withLock { $0 = ($0.now + 1, max($0.most, $0.now + 1), $0.done) }
          pause(seconds: 0.01)
          counts.withLock { $0 = ($0.now - 1, $0.most, $0.done + 1) }
        }
      }
    }
    for worker in workers { worker.join() }
    #expect(counts.withLock { $0.most <= 2 && $0.done == 8 })
  }

  @Test func aRequestThatTurnsOutHeavyMakesRoomAndGoesOn() throws {
    let slow = try start("slow", as: .light)
    #expect(events.receive() == "slow began")
    #expect(try answerLightRequest() == true)
    release.close()
    slow.join()
    #expect(events.receiveAll() == ["slow answered"])
  }

  @Test func whileTheHeavyLaneIsFullItStopsAndStartsOverLater() throws {
    let first = try start("first", as: .heavy)
    #expect(events.receive() == "first began")
    let second = try start("second", as: .light)
    #expect([events.receive(), events.receive()] == ["second began", "second stopped"])
    #expect(try answerLightRequest() == true)
    #expect(events.receiveAll().isEmpty)
    release.close()
    for worker in [first, second] { worker.join() }
    #expect(events.receiveAll().sorted() == ["first answered", "second answered", "second began"])
  }

  @Test func whatIsNoLongerWantedStopsOrNeverStarts() throws {
    let isUnwanted = Locked(false)
    let working = try start("working", as: .heavy, isUnwanted: isUnwanted)
    #expect(events.receive() == "working began")
    try start("waiting", as: .heavy, isUnwanted: Locked(true)).join()
    isUnwanted.withLock { $0 = true }
    working.join()
    #expect(events.receiveAll() == ["waiting dropped", "working stopped", "working dropped"])
    #expect(try lanes.pass(as: .heavy, unless: { true }, doing: { _ in "free" }) == "free")
  }
}
