import Basics
import JSON
import Services

struct Tool: Sendable {
  struct Argument: Sendable {
    enum Kind {
      case text, texts, number, flag, id
      case choice([String])
    }

    let name: String
    let kind: Kind
    let meaning: String
    var isRequired = false

    init(_ name: String, _ kind: Kind, _ meaning: String, isRequired: Bool = false) {
      self.name = name
      self.kind = kind
      self.meaning = meaning
      self.isRequired = isRequired
    }

    fileprivate var schema: JSONObject {
      var schema: JSONObject =
        switch kind {
        case .text: ["type": "string"]
        case .texts:
          [
            "anyOf": [["type": "string"], ["type": "array", "items": ["type": "string"] as JSONObject]]
              as [JSONObject]
          ]
        case .number: ["type": "integer", "minimum": 0]
        case .id: ["type": "integer"]
        case .flag: ["type": "boolean"]
        case .choice(let choices): ["type": "string", "enum": choices]
        }
      schema.add("description", meaning)
      return schema
    }

    /// Models often quote a number, a truth value, a list or null, so a value's spelling decides and not its type.
    fileprivate func values(in given: JSONValue) throws(Failure) -> [String] {
      if given.string == "null", !isFreeText { return [] }
      switch kind {
      case .flag:
        guard let isOn = given.boolean else { throw .usage("\(name) needs true or false") }
        return [String(isOn)]
      case .texts where given.kind == .array: return given.elements?.compactMap(\.scalarText) ?? []
      case .texts: if let list = given.string.flatMap(Self.quotedList) { return list }
      default: break
      }
      guard let text = given.scalarText else {
        throw .usage("\(name) needs one value, not a list or an object")
      }
      return [text]
    }

    /// Whether "null" can be meant as it stands: as a word to look for, or as a member's name.
    private var isFreeText: Bool { isRequired || name == "query" }

    /// Nil unless the text is a JSON list of strings, as "[2019]" and "[pdf]" are not.
    private static func quotedList(_ text: String) -> [String]? {
      guard let elements = (try? JSONValue(parsing: text))?.elements, !elements.isEmpty,
        elements.allSatisfy({ $0.kind == .string })
      else { return nil }
      return elements.compactMap(\.string)
    }
  }

  let name: String
  let summary: String
  let arguments: [Argument]
  let run: @Sendable (NamedValues, Services) throws -> String

  var json: JSONObject {
    var properties = JSONObject()
    for argument in arguments { properties.add(argument.name, argument.schema) }
    let schema: JSONObject = [
      "type": "object", "properties": properties, "required": arguments.filter(\.isRequired).map(\.name),
      "additionalProperties": false,
    ]
    let hints: JSONObject = ["readOnlyHint": true, "openWorldHint": false]
    return ["name": name, "description": summary, "inputSchema": schema, "annotations": hints]
  }

  func read(arguments given: JSONValue?) throws(Failure) -> NamedValues {
    guard given == nil || given?.kind == .object else { throw .usage("the arguments must be an object") }
    var members: [(name: String, value: JSONValue)] = []
    given?.forEachMember { members.append(($0, $1)) }
    var values = NamedValues([])
    for (name, value) in members {
      guard let argument = arguments.first(where: { $0.name == name }) else {
        throw .usage(
          "\(self.name) has no argument '\(name)'; it takes \(arguments.map(\.name).joined(separator: ", "))")
      }
      values.pairs += try argument.values(in: value).map { (name, $0) }
    }
    for argument in arguments where argument.isRequired { _ = try values.required(argument.name) }
    return values
  }
}
