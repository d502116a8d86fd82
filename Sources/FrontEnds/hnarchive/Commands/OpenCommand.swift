import HackerNews
import JSON
import Platform
import Services

extension Command {
  static let open = Command(
    name: "open", summary: "Open an item's link in $BROWSER", forms: ["ID"],
    details: "An item without an http or https link opens at its page on the site.",
    examples: ["open 8863 --comments"]
  ) {
    Variant(taking: [Signature](.id, comments)) { context in
      let id = try context.arguments.value(of: .id)
      let url =
        context.arguments.has(comments) ? Item(id: id).discussionURL : try context.services.item(id).safeURL
      try Browser.open(url, environment: context.settings.environment, silent: context.wantsJSON)
      if context.wantsJSON { try context.console.print(json: ["id": id, "url": url] as JSONObject) }
    }
  }
}

private let comments = Parameter.flag("comments", "Open the page on the site instead")
