import HackerNews
import JSON
import Platform
import Services

extension Command {
  static let open = Command(
    name: "open", summary: "Open an item's link in $BROWSER", forms: ["ID"],
    details: "An item without an http or https link opens at its page on the site.",
    options: [Option("--comments", "Open the page on the site instead")], examples: ["open 8863 --comments"]
  ) { context in
    let id = try Item.id(from: try context.arguments.onlyWord("an item id"))
    let wantsComments = context.arguments.has("--comments")
    let url = wantsComments ? Item(id: id).discussionURL : try context.services.item(id).safeURL
    try Browser.open(url, environment: context.settings.environment, silent: context.wantsJSON)
    if context.wantsJSON { try context.console.print(json: ["id": id, "url": url] as JSONObject) }
  }
}
