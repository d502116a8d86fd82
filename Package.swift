// swift-tools-version: 6.3
import PackageDescription

/// The folders in Sources are the layers, which scripts/lint enforces.
func module(_ path: String, uses names: [String], embeds files: [String] = [], links: [LinkerSetting] = [])
  -> Target
{
  .target(
    name: String(path.split(separator: "/").last ?? ""), dependencies: names.map { .byName(name: $0) },
    path: "Sources/" + path, resources: files.isEmpty ? nil : files.map { .embedInCode($0) },
    linkerSettings: links)
}

func systemLibrary(_ name: String, pkgConfig: String? = nil) -> Target {
  .systemLibrary(name: name, path: "Sources/System/Shims/" + name, pkgConfig: pkgConfig)
}

let assets = [
  "style.css", "app.webmanifest", "icon.svg", "icon-192.png", "icon-512.png", "main.js", "look.js", "move.js",
  "worker.js", "page.js", "items.js", "outbox.js", "marks.js", "lists.js", "search.js", "narrowing.js",
  "reading.js", "thread.js", "keys.js", "keep.js", "kept.js", "fetching.js", "article.js",
]

let package = Package(
  name: "hnarchive",
  platforms: [.macOS(.v15)],
  targets: [
    .executableTarget(
      name: "hnarchive",
      dependencies: [
        "Account", "Basics", "Documents", "HTTP", "HackerNews", "Import", "JSON", "MCP", "Platform", "Reader",
        "SearchText", "Server", "Services", "Settings", "TerminalText", "Wording",
      ], path: "Sources/FrontEnds/hnarchive"),
    module(
      "FrontEnds/Server",
      uses: [
        "Basics", "Checksums", "Documents", "HTTP", "HackerNews", "JSON", "Platform", "SearchText",
        "Services", "Wording",
      ], embeds: assets.map { "Assets/" + $0 }),
    module(
      "FrontEnds/Reader",
      uses: [
        "Basics", "CTerminal", "HackerNews", "Platform", "SearchText", "Services", "Settings", "TerminalText",
        "Wording",
      ]),
    module(
      "FrontEnds/MCP",
      uses: ["Basics", "HackerNews", "JSON", "Platform", "SearchText", "Services", "Wording"]),

    module(
      "Presenting/Documents",
      uses: ["Basics", "CZlib", "HackerNews", "Import", "JSON", "Platform", "SearchText", "Services"]),
    module("Presenting/TerminalText", uses: ["Basics", "HackerNews", "Platform", "SearchText", "Services"]),
    module("Presenting/Wording", uses: ["Basics", "HackerNews", "Services"]),

    module(
      "Core/Services",
      uses: [
        "Account", "Archive", "Basics", "Embedding", "HackerNews", "Import", "JSON", "Platform", "SQLite",
        "Search", "SearchText", "Settings", "Storage", "Sync", "Upstream", "UserData", "Website",
      ]),

    module(
      "Filling/Account",
      uses: [
        "Basics", "HackerNews", "JSON", "PageParser", "Platform", "Settings", "Sync", "Upstream", "Website",
      ]),
    module(
      "Filling/Website",
      uses: ["Archive", "Basics", "HackerNews", "PageParser", "Platform", "Settings", "Sync", "Upstream"]),
    module(
      "Filling/Sync", uses: ["Archive", "Basics", "HackerNews", "Import", "Platform", "Settings", "Upstream"]),
    module(
      "Filling/Import",
      uses: [
        "Archive", "Basics", "CArchive", "CZlib", "HackerNews", "JSON", "PageParser", "Platform",
        "SearchText",
        "UserData",
      ]),
    module("Filling/PageParser", uses: ["Basics", "CPageParser", "HackerNews", "Platform"]),
    module("Filling/Upstream", uses: ["Basics", "CCurl", "Checksums", "HackerNews", "JSON", "Platform"]),

    module(
      "Stores/Search",
      uses: [
        "Archive", "Basics", "Embedding", "HackerNews", "JSON", "Platform", "SQLite", "SearchText",
        "UserData",
      ]),
    module(
      "Stores/Archive",
      uses: [
        "Basics", "Embedding", "HackerNews", "JSON", "Platform", "SQLite", "Schema", "SearchText", "Storage",
        "UserData",
      ]),
    module(
      "Stores/UserData",
      uses: ["Basics", "HackerNews", "JSON", "Platform", "SQLite", "SearchText", "Storage"]),
    module("Stores/Storage", uses: ["Basics", "Platform", "SQLite", "Schema"]),
    .target(
      name: "Schema", path: "Schema",
      resources: [
        .embedInCode("archive_001.sql"), .embedInCode("archive_002.sql"), .embedInCode("archive_003.sql"),
        .embedInCode("state_001.sql"), .embedInCode("state_002.sql"), .embedInCode("state_003.sql"),
        .embedInCode("search_index.sql"), .embedInCode("topics.sql"), .embedInCode("meaning.sql"),
      ]),

    module("Values/Embedding", uses: ["Basics", "CNumerics", "Characters", "Checksums", "JSON", "Platform"]),
    module("Values/SearchText", uses: ["Basics", "CStemmer", "Characters", "HackerNews"]),
    module("Values/Settings", uses: ["Basics", "HackerNews", "JSON", "Platform"]),
    module("Values/HackerNews", uses: ["Basics", "Characters", "JSON"], embeds: ["entities.txt"]),
    module("Values/Characters", uses: ["Basics", "CUTF8proc"]),
    module("Values/JSON", uses: ["Basics"]),

    module("System/HTTP", uses: ["Basics", "CMicroHTTP", "Platform"]),
    module("System/SQLite", uses: ["Basics", "CSQLite", "Platform"]),
    module("System/Checksums", uses: ["CDigests"]),
    module(
      "System/Platform", uses: ["Basics", "CPlatform"],
      links: [.linkedLibrary("iconv", .when(platforms: [.macOS]))]),
    module("System/Basics", uses: []),
    module("System/Shims/CPlatform", uses: []),
    module("System/Shims/CNumerics", uses: []),
    module("System/Shims/CArchive", uses: []),
    module("System/Shims/CCurl", uses: []),
    module("System/Shims/CMicroHTTP", uses: []),
    module("System/Shims/CPageParser", uses: ["CGumbo"]),
    module(
      "System/Shims/CTerminal", uses: [],
      links: [
        .linkedLibrary("ncursesw", .when(platforms: [.linux])),
        .linkedLibrary("tinfo", .when(platforms: [.linux])),
        .linkedLibrary("ncurses", .when(platforms: [.macOS])),
      ]),
    systemLibrary("CSQLite"), systemLibrary("CGumbo", pkgConfig: "gumbo"), systemLibrary("CStemmer"),
    systemLibrary("CUTF8proc"), systemLibrary("CDigests"), systemLibrary("CZlib"),

    .testTarget(
      name: "UnitTests",
      dependencies: [
        "Account", "Archive", "Basics", "FuzzTargets", "HTTP", "HackerNews", "Import", "JSON", "PageParser",
        "Platform", "Reader", "SQLite", "Search", "SearchText", "Server", "Services", "Settings", "Storage",
        "Support", "Sync", "TerminalText", "Upstream", "UserData",
      ]),
    .testTarget(
      name: "EndToEndTests",
      dependencies: [
        "Basics", "Documents", "HackerNews", "JSON", "Platform", "SearchText", "Services", "Settings",
        "Support",
      ]),
    .executableTarget(
      name: "simulate",
      dependencies: [
        "Archive", "Basics", "HackerNews", "Import", "JSON", "Platform", "SQLite", "SearchText", "Settings",
        "Storage", "Support", "Sync", "Upstream", "UserData",
      ], path: "Tests/Simulation", exclude: ["seeds.txt"]),
    .target(name: "Support", dependencies: ["HackerNews", "JSON"], path: "Tests/Support"),
    .target(
      name: "FuzzTargets",
      dependencies: ["Basics", "HackerNews", "Import", "JSON", "PageParser", "SearchText", "TerminalText"],
      path: "Tests/FuzzTargets"
    ),
  ]
)

#if os(macOS) && arch(arm64)
  let homebrew: String? = Context.environment["HOMEBREW_PREFIX"] ?? "/opt/homebrew"
#elseif os(macOS)
  let homebrew: String? = Context.environment["HOMEBREW_PREFIX"] ?? "/usr/local"
#else
  let homebrew: String? = nil
#endif

// Homebrew's folders are not on the compiler's path, and libstemmer has no pkg-config file to name them.
if let homebrew {
  let includes = ["include", "opt/libarchive/include"].map { "-I\(homebrew)/\($0)" }
  for target in package.targets where target.type != .system {
    target.cSettings = [.unsafeFlags(includes)]
    target.swiftSettings = [.unsafeFlags(includes.flatMap { ["-Xcc", $0] })]
    target.linkerSettings = (target.linkerSettings ?? []) + [.unsafeFlags(["-L\(homebrew)/lib"])]
  }
}

// libFuzzer brings its own `main`, so scripts/fuzz links this library itself.
if Context.environment["HNARCHIVE_FUZZ"] != nil {
  package.targets.append(
    .target(name: "Fuzzer", dependencies: ["FuzzTargets", "Platform"], path: "Tests/Fuzzer"))
  package.products.append(.library(name: "Fuzzer", type: .static, targets: ["Fuzzer"]))
}

// Thread Sanitizer's build is slow, and its one test needs no front end.
if Context.environment["HNARCHIVE_THREAD_TEST"] != nil {
  let unneeded = [
    "hnarchive", "Reader", "Server", "MCP", "TerminalText", "Wording", "HTTP", "CMicroHTTP", "UnitTests",
    "FuzzTargets", "simulate",
  ]
  package.targets.removeAll { unneeded.contains($0.name) }
}
