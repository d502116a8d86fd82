import Archive
import HackerNews
import JSON
import Platform

extension Command {
  static let open = Command(
    name: "open", summary: "Open an item's link in $BROWSER", forms: ["ID"],
    details: "An item without an http or https link opens at its page on the site.",
    options: [Option("--comments", "Open the page on the site instead")], examples: ["open 8863 --comments"]
  ) { context in
    let id = try Item.id(from: try context.arguments.onlyWord("an item id"))
    let url: String
    if context.arguments.has("--comments") {
      url = Item(id: id).discussionURL
    } else {
      guard let item = try context.library().item(id) else { throw context.notArchived(id) }
      url = item.safeURL
    }
    try Browser.open(url, environment: context.settings.environment, silent: context.wantsJSON)
    if context.wantsJSON { try context.console.print(json: ["id": id, "url": url] as JSONObject) }
  }
}
