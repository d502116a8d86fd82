/// The files in this folder, as embedded in the binary, by name.
enum Assets {
  static let files: [String: [UInt8]] = [
    "style.css": PackageResources.style_css, "page.js": PackageResources.page_js,
    "keys.js": PackageResources.keys_js, "search.js": PackageResources.search_js,
    "thread.js": PackageResources.thread_js, "icon.svg": PackageResources.icon_svg,
    "icon-192.png": PackageResources.icon_192_png, "icon-512.png": PackageResources.icon_512_png,
    "app.webmanifest": PackageResources.app_webmanifest, "move.js": PackageResources.move_js,
  ]
}
