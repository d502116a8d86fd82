/// The files in this folder, as embedded in the binary, by name.
enum Assets {
  static let files: [String: [UInt8]] = [
    "style.css": PackageResources.style_css,
    "app.webmanifest": PackageResources.app_webmanifest,
    "icon.svg": PackageResources.icon_svg,
    "icon-192.png": PackageResources.icon_192_png,
    "icon-512.png": PackageResources.icon_512_png,
    "main.js": PackageResources.main_js,
    "look.js": PackageResources.look_js,
    "move.js": PackageResources.move_js,
    "worker.js": PackageResources.worker_js,
    "page.js": PackageResources.page_js,
    "items.js": PackageResources.items_js,
    "outbox.js": PackageResources.outbox_js,
    "marks.js": PackageResources.marks_js,
    "lists.js": PackageResources.lists_js,
    "search.js": PackageResources.search_js,
    "narrowing.js": PackageResources.narrowing_js,
    "reading.js": PackageResources.reading_js,
    "thread.js": PackageResources.thread_js,
    "keys.js": PackageResources.keys_js,
    "keep.js": PackageResources.keep_js,
    "article.js": PackageResources.article_js,
    "kept.js": PackageResources.kept_js,
    "fetching.js": PackageResources.fetching_js,
  ]
}
