/// An operation's parameters, described once. Options, help, completions, a tool's schema and the reading of a page's
/// query all derive from `fields`. The defaults are those of `init()`.
package protocol ServiceRequest: Sendable {
  init()
  static var fields: [Field<Self>] { get }
  /// Refuses parameters that do not go together.
  static func check(_ arguments: Arguments) throws
}

extension ServiceRequest {
  package static var signatures: [Signature] { fields.map(\.signature) }

  package static func check(_ arguments: Arguments) {}

  package init(_ arguments: Arguments) throws {
    try Self.check(arguments)
    self.init()
    for field in Self.fields {
      if field.signature.isRequired, !arguments.has(field.signature) {
        throw Mistake.missing(field.signature)
      }
      try field.fill(&self, arguments)
    }
  }
}

/// A parameter, and the property of a request that it sets.
package struct Field<Request: ServiceRequest>: Sendable {
  package typealias Property<Value> = WritableKeyPath<Request, Value> & Sendable

  fileprivate let signature: Signature
  fileprivate let fill: @Sendable (inout Request, Arguments) throws -> Void

  package init<Value>(_ property: Property<Value>, _ parameter: Parameter<Value>) {
    signature = parameter.signature
    fill = { request, arguments in
      if let value = try arguments[parameter] { request[keyPath: property] = value }
    }
  }

  package init<Value>(_ property: Property<Value?>, _ parameter: Parameter<Value>) {
    signature = parameter.signature
    fill = { $0[keyPath: property] = try $1[parameter] }
  }

  /// For a flag that the services as a whole go by, or whoever shows the answer.
  package init(_ flag: Parameter<Bool>) {
    signature = flag.signature
    fill = { _, _ in }
  }

  /// With help that names the default.
  package init(limit property: Property<Int>) {
    let standard = Request()[keyPath: property]
    self.init(
      property,
      standard == .max ? .limit : .limit.explained("List at most N (default: \(standard)); 0 lists all"))
  }
}
