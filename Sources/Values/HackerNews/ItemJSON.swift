import Basics
import JSON

extension Item {
  /// Reads Firebase's shape. Values may be strings, as in dumps. A field that makes no sense is left out,
  /// so that it does not cost the item. Returns nil without a valid id.
  package init?(firebase json: JSONValue) {
    var item = Item(id: 0)
    json.forEachMember { name, value in
      switch name {
      case "id": item.id = value.itemId ?? 0
      case "type": item.type = value.string?.nonEmpty
      case "by": item.by = value.string
      case "time": item.time = value.moment
      case "timestamp": item.time = item.time ?? value.moment
      case "title": item.title = value.string
      case "url": item.url = value.string
      case "text": item.text = value.string
      case "score": item.score = value.count
      case "descendants": item.descendants = value.count
      case "parent": item.parent = value.itemId
      case "poll": item.poll = value.itemId
      case "parts": item.parts = value.itemIds
      case "kids": item.kids = value.itemIds
      case "dead": item.dead = value.boolean ?? false
      case "deleted": item.deleted = value.boolean ?? false
      case "lacks_replies": item.lacksReplies = value.boolean ?? false
      case "provenance": item.provenance = Provenance(json: value)
      default: break
      }
    }
    guard item.id != 0 else { return nil }
    self = item
  }

  /// Reads an Algolia search hit or tree node, in the old shape or the new. Its `children` are not in
  /// the site's order, so they give no `kids`; only another archive sends those.
  package init?(algolia json: JSONValue) {
    var item = Item(id: 0)
    json.forEachMember { name, value in
      switch name {
      case "objectID", "id": item.id = value.itemId ?? item.id
      case "type": item.type = value.string
      case "_tags":
        item.type = item.type ?? value.elements?.compactMap(\.string).first(where: Self.types.contains)
      case "author": item.by = value.string?.nonEmpty
      case "created_at_i": item.time = value.moment ?? item.time
      case "created_at": item.time = item.time ?? value.moment
      case "title": item.title = value.string?.nonEmpty
      case "url": item.url = value.string?.nonEmpty
      case "text", "story_text", "comment_text", "job_text": item.text = value.string?.nonEmpty ?? item.text
      case "points": item.score = value.count
      case "num_comments": item.descendants = value.count
      case "parent_id": item.parent = value.itemId
      case "story_id": item.story = value.itemId
      case "kids": item.kids = value.itemIds
      case "parts", "options": item.parts = value.itemIds
      case "provenance": item.provenance = Provenance(json: value)
      default: break
      }
    }
    guard item.id != 0 else { return nil }
    if item.type == "pollopt" { (item.poll, item.parent) = (item.parent, nil) }
    if item.isComment { (item.score, item.descendants) = (nil, nil) }
    if item.isPost || item.story == item.id { item.story = nil }
    self = item
  }

  package static let types = ["story", "comment", "poll", "pollopt", "job"]

  /// The item with Firebase's names and values, without `kids`.
  package var json: JSONObject {
    var object = JSONObject()
    object.add("id", id)
    object.add("type", type)
    object.add("by", by)
    object.add("time", time)
    object.add("title", title)
    object.add("url", url)
    object.add("text", text)
    object.add("score", score)
    object.add("descendants", descendants)
    object.add("parent", parent)
    object.add("poll", poll)
    object.add("parts", parts)
    if dead { object.add("dead", true) }
    if deleted { object.add("deleted", true) }
    return object
  }

  /// The item as Firebase would serve it.
  package var firebaseJSON: JSONObject {
    var object = json
    object.add("kids", kids)
    if lacksReplies { object.add("lacks_replies", true) }
    object.add("provenance", provenance?.json)
    return object
  }

  /// The ids in text such as `[1, 2]`; nil if there are none.
  package static func ids(in text: String) -> [Int]? {
    var ids: [Int] = []
    text.withBytes { bytes in
      for word in bytes.split(whereSeparator: { !$0.isDigit && $0 != "." }) {
        // The cap keeps any run of digits from overflowing.
        let id = word.prefix(while: \.isDigit).reduce(0) {
          min($0 * 10 + Int($1 - 48), validIds.upperBound + 1)
        }
        if validIds.contains(id) { ids.append(id) }
      }
    }
    return ids.isEmpty ? nil : ids
  }
}

extension Profile {
  package init?(firebase json: JSONValue) {
    guard let name = json["id"]?.string else { return nil }
    self.init(
      name: name, created: json["created"]?.moment, karma: json["karma"]?.count, about: json["about"]?.string,
      submitted: json["submitted"]?.itemIds ?? [])
  }

  /// Firebase's names and values, with a `type` that tells it from an item.
  package var json: JSONObject {
    ["id": name, "type": "user", "created": created, "karma": karma, "about": about]
  }
}

extension JSONValue {
  package var itemId: Int? { integer.flatMap { Item.validIds.contains($0) ? $0 : nil } }

  /// A list of ids, or a string that holds one; nil if empty.
  package var itemIds: [Int]? {
    guard let ids = elements?.compactMap(\.itemId) else { return string.flatMap(Item.ids(in:)) }
    return ids.isEmpty ? nil : ids
  }

  /// A score or a number of comments, small enough that sums cannot overflow.
  package var count: Int? { integer.flatMap { Int32(exactly: $0) }.map(Int.init) }

  /// Epoch seconds, from a number or a written date.
  package var moment: Int? {
    integer.flatMap(Timestamp.seconds(fromEpoch:)) ?? string.flatMap { try? Timestamp.parse($0) }
  }
}
