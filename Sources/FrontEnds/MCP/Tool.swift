import Basics
import JSON
import Services

/// An operation as an assistant is offered it. Its schema derives from the operation's parameters.
struct Tool: Sendable {
  /// Every answer is paged, whatever the operation does about limits.
  private static let paging = [Signature](.limit, .offset)

  let name: String
  private let summary: String
  private let parameters: [Signature]
  private let run: @Sendable (Arguments, Services) throws -> String

  /// `fill` gets a request without a limit or an offset, as those are the answer's.
  init<Request: ServiceRequest>(
    _ name: String, _ type: Request.Type, _ summary: String, pageLength: Int = ToolAnswer.mostEntries,
    fill: @escaping @Sendable (_ request: inout Request, _ answer: inout ToolAnswer, Services) throws -> Void
  ) {
    self.name = name
    self.summary = summary
    let pagingNames = Self.paging.map(\.name)
    parameters =
      Request.signatures.filter { $0.toolHelp != nil && !pagingNames.contains($0.name) } + Self.paging
    run = { arguments, services in
      var answer = try ToolAnswer(arguments, limit: pageLength)
      var unpaged = arguments
      for name in pagingNames { unpaged.texts[name] = nil }
      var request = try Request(unpaged)
      try fill(&request, &answer, services.applying(arguments))
      return answer.text
    }
  }

  var json: JSONObject {
    var properties = JSONObject()
    for parameter in parameters { properties.add(parameter.name, parameter.schema) }
    let schema: JSONObject = [
      "type": "object", "properties": properties, "required": parameters.filter(\.isRequired).map(\.name),
      "additionalProperties": false,
    ]
    let hints: JSONObject = ["readOnlyHint": true, "openWorldHint": false]
    return ["name": name, "description": summary, "inputSchema": schema, "annotations": hints]
  }

  func call(with given: JSONValue?, services: Services) throws -> String {
    guard given == nil || given?.kind == .object else {
      throw Failure.usage("the arguments must be an object")
    }
    var members: [(name: String, value: JSONValue)] = []
    given?.forEachMember { members.append(($0, $1)) }
    let fields = try members.flatMap { member in
      guard let parameter = parameters.first(where: { $0.name == member.name }) else {
        throw Mistake.notTaken(member.name, by: name, whichTakes: parameters)
      }
      return try parameter.texts(in: member.value).map { (name: member.name, value: $0) }
    }
    return try run(Arguments(fields, calendar: services.calendar), services)
  }
}

extension Signature {
  fileprivate var schema: JSONObject {
    let text: JSONObject = ["type": "string"]
    var schema: JSONObject =
      switch kind {
      case .text: isRepeated ? ["anyOf": [text, ["type": "array", "items": text]]] : text
      case .number: ["type": "integer", "minimum": 0]
      case .id: ["type": "integer"]
      case .flag: ["type": "boolean"]
      case .choice(let choices): ["type": "string", "enum": choices]
      }
    schema.add("description", toolHelp)
    return schema
  }

  /// Models often quote a number, a truth value, a list or null, so a value's spelling decides and not its type.
  fileprivate func texts(in given: JSONValue) throws(Failure) -> [String] {
    // "null" can be meant as it stands: as a word to look for, or as a member's name.
    if given.string == "null", !isRequired, name != Parameter.query.signature.name { return [] }
    if kind == .flag {
      guard let isOn = given.boolean else { throw .usage("\(name) needs true or false") }
      return [String(isOn)]
    }
    if isRepeated, given.kind == .array { return given.elements?.compactMap(\.scalarText) ?? [] }
    if isRepeated, let list = given.string.flatMap(Self.quotedList) { return list }
    guard let text = given.scalarText else {
      throw .usage("\(name) needs one value, not a list or an object")
    }
    return [text]
  }

  /// Nil unless the text is a JSON list of strings, as "[2019]" and "[pdf]" are not.
  private static func quotedList(_ text: String) -> [String]? {
    guard let elements = (try? JSONValue(parsing: text))?.elements, !elements.isEmpty,
      elements.allSatisfy({ $0.kind == .string })
    else { return nil }
    return elements.compactMap(\.string)
  }
}
