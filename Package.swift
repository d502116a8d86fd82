// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "hnarchive",
  platforms: [.macOS(.v15)],
  targets: [
    .executableTarget(
      name: "hnarchive",
      dependencies: [
        "Account", "Archive", "Basics", "Embedding", "HTTP", "HackerNews", "Interchange", "JSON", "MCP",
        "Platform", "Presentation", "Reader", "SearchText", "Services", "Settings", "Storage", "Sync", "Web",
        "Website",
      ]),
    .target(
      name: "Account",
      dependencies: [
        "Basics", "HackerNews", "JSON", "Platform", "Services", "Settings", "Sync", "Upstream", "WebPage",
        "Website",
      ]),
    .target(
      name: "Web",
      dependencies: [
        "Basics", "Checksums", "HTTP", "HackerNews", "Interchange", "Platform", "Presentation", "PublicAPIs",
        "SearchText", "Services", "Settings", "WebAssets",
      ]),
    .target(
      name: "WebAssets",
      resources: [
        .embedInCode("style.css"), .embedInCode("page.js"), .embedInCode("keys.js"),
        .embedInCode("search.js"), .embedInCode("move.js"),
        .embedInCode("thread.js"), .embedInCode("icon.svg"), .embedInCode("icon-192.png"),
        .embedInCode("icon-512.png"), .embedInCode("app.webmanifest"),
      ]),
    .target(
      name: "PublicAPIs",
      dependencies: ["Basics", "HTTP", "HackerNews", "JSON", "Platform", "SearchText", "Services"]),
    .target(
      name: "MCP",
      dependencies: ["Basics", "HackerNews", "JSON", "Platform", "Presentation", "SearchText", "Services"]),
    .target(name: "HTTP", dependencies: ["Basics", "CMicroHTTP", "Platform"]),
    .target(
      name: "Website",
      dependencies: [
        "Archive", "Basics", "HackerNews", "Platform", "Settings", "Sync", "Upstream", "WebPage",
      ]),
    .target(name: "WebPage", dependencies: ["Basics", "CPageParser", "HackerNews", "Platform"]),
    .target(
      name: "Reader",
      dependencies: [
        "Basics", "CTerminal", "HackerNews", "Platform", "Presentation", "SearchText", "Services", "Settings",
      ]),
    .target(
      name: "Presentation", dependencies: ["Basics", "HackerNews", "Platform", "SearchText", "Services"]),
    .target(
      name: "Services",
      dependencies: [
        "Archive", "Basics", "Embedding", "HackerNews", "JSON", "Platform", "SQLite", "SearchText",
        "Settings", "Storage", "Sync", "Upstream", "UserData", "Website",
      ]),
    .target(
      name: "Sync", dependencies: ["Archive", "Basics", "HackerNews", "Platform", "Settings", "Upstream"]),
    .target(
      name: "Interchange",
      dependencies: [
        "Archive", "Basics", "CZlib", "HackerNews", "JSON", "Platform", "SearchText", "Services", "UserData",
        "WebPage",
      ]),
    .target(name: "Upstream", dependencies: ["Basics", "CCurl", "HackerNews", "JSON", "Platform"]),
    .target(
      name: "Archive",
      dependencies: [
        "Basics", "Embedding", "HackerNews", "JSON", "Platform", "SQLite", "Schema", "SearchText", "Storage",
        "UserData",
      ]),
    .target(
      name: "UserData",
      dependencies: ["Basics", "HackerNews", "JSON", "Platform", "SQLite", "SearchText", "Storage"]),
    .target(
      name: "Embedding", dependencies: ["Basics", "CNumerics", "Checksums", "JSON", "Platform"],
      resources: [.embedInCode("decompositions.txt")]),
    .target(name: "Storage", dependencies: ["Basics", "Platform", "SQLite", "Schema"]),
    .target(name: "SearchText", dependencies: ["Basics", "CStemmer", "Characters", "HackerNews"]),
    .target(name: "Settings", dependencies: ["Basics", "HackerNews", "JSON", "Platform"]),
    .target(
      name: "HackerNews", dependencies: ["Basics", "Characters", "JSON"],
      resources: [.embedInCode("entities.txt")]),
    .target(name: "Characters", dependencies: ["Basics", "CUTF8proc"]),
    .target(name: "SQLite", dependencies: ["Basics", "CSQLite", "Platform"]),
    .target(name: "Checksums", dependencies: ["Basics", "CNumerics"]),
    .target(name: "JSON", dependencies: ["Basics"]),
    .target(name: "Platform", dependencies: ["Basics", "CPlatform"]),
    .target(name: "Basics"),
    .target(
      name: "Schema", path: "Schema",
      resources: [
        .embedInCode("archive_001.sql"), .embedInCode("archive_002.sql"), .embedInCode("archive_003.sql"),
        .embedInCode("state_001.sql"), .embedInCode("state_002.sql"), .embedInCode("state_003.sql"),
        .embedInCode("search_index.sql"), .embedInCode("meaning.sql"),
      ]),
    .target(name: "CPlatform"),
    .target(name: "CNumerics"),
    .target(name: "CCurl"),
    .target(name: "CMicroHTTP"),
    .target(name: "CPageParser", dependencies: ["CGumbo"]),
    .target(
      name: "CTerminal",
      linkerSettings: [
        .linkedLibrary("ncursesw", .when(platforms: [.linux])),
        .linkedLibrary("tinfo", .when(platforms: [.linux])),
        .linkedLibrary("ncurses", .when(platforms: [.macOS])),
      ]),
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(
      name: "CGumbo", pkgConfig: "gumbo",
      providers: [.apt(["libgumbo-dev"]), .yum(["gumbo-parser-devel"]), .brew(["gumbo-parser"])]),
    .systemLibrary(
      name: "CStemmer",
      providers: [.apt(["libstemmer-dev"]), .yum(["libstemmer-devel"]), .brew(["snowball"])]),
    .systemLibrary(
      name: "CUTF8proc",
      providers: [.apt(["libutf8proc-dev"]), .yum(["utf8proc-devel"]), .brew(["utf8proc"])]),
    .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),

    .testTarget(
      name: "UnitTests",
      dependencies: [
        "Account", "Archive", "Basics", "FuzzTargets", "HTTP", "HackerNews", "Interchange", "JSON",
        "Platform", "Presentation", "Reader", "SQLite", "SearchText", "Services", "Settings", "Storage",
        "Support", "Sync", "Upstream", "UserData", "Web", "WebPage",
      ]),
    .testTarget(
      name: "EndToEndTests",
      dependencies: [
        "Basics", "HackerNews", "JSON", "Platform", "SearchText", "Services", "Settings", "Support",
      ]),
    .executableTarget(
      name: "simulate",
      dependencies: [
        "Archive", "Basics", "HackerNews", "Interchange", "JSON", "Platform", "SQLite", "SearchText",
        "Settings", "Storage", "Support", "Sync", "Upstream", "UserData",
      ], path: "Tests/Simulation", exclude: ["seeds.txt"]),
    .target(name: "Support", dependencies: ["HackerNews", "JSON"], path: "Tests/Support"),
    .target(
      name: "FuzzTargets",
      dependencies: ["Basics", "HackerNews", "Interchange", "JSON", "Presentation", "SearchText", "WebPage"],
      path: "Tests/FuzzTargets"
    ),
  ]
)

// libFuzzer brings its own `main`, so scripts/fuzz links this library itself.
if Context.environment["HNARCHIVE_FUZZ"] != nil {
  package.targets.append(
    .target(name: "Fuzzer", dependencies: ["FuzzTargets", "Platform"], path: "Tests/Fuzzer"))
  package.products.append(.library(name: "Fuzzer", type: .static, targets: ["Fuzzer"]))
}

// Thread Sanitizer's build is slow, and its one test needs no front end.
if Context.environment["HNARCHIVE_THREAD_TEST"] != nil {
  let unneeded = [
    "hnarchive", "Account", "Reader", "Presentation", "Interchange", "UnitTests", "FuzzTargets", "simulate",
    "Web",
    "WebAssets", "PublicAPIs", "MCP", "HTTP", "CMicroHTTP",
  ]
  package.targets.removeAll { unneeded.contains($0.name) }
}
