// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "hnarchive",
  platforms: [.macOS(.v15)],
  targets: [
    .executableTarget(name: "hnarchive", dependencies: ["Sync", "Interchange", "Reader", "Website"]),
    .target(name: "Website", dependencies: ["Sync", "WebPage"]),
    .target(name: "WebPage", dependencies: ["HackerNews", "Platform", "CGumbo"]),
    .target(name: "Reader", dependencies: ["Presentation", "CTerminal"]),
    .target(name: "Presentation", dependencies: ["Archive"]),
    .target(name: "Sync", dependencies: ["Archive", "Upstream", "Settings"]),
    .target(name: "Interchange", dependencies: ["Archive", "CZlib"]),
    .target(name: "Upstream", dependencies: ["HackerNews", "Platform", "CCurl"]),
    .target(
      name: "Archive", dependencies: ["UserData", "Storage", "SearchText", "HackerNews", "SQLite", "Schema"]),
    .target(name: "UserData", dependencies: ["Storage", "SearchText", "HackerNews", "SQLite"]),
    .target(name: "Storage", dependencies: ["SQLite", "Schema", "Platform"]),
    .target(name: "SearchText", dependencies: ["HackerNews"]),
    .target(name: "Settings", dependencies: ["HackerNews", "Platform"]),
    .target(name: "HackerNews", dependencies: ["JSON"]),
    .target(name: "SQLite", dependencies: ["CSQLite", "Platform"]),
    .target(name: "JSON", dependencies: ["Basics"]),
    .target(name: "Platform", dependencies: ["Basics", "CPlatform"]),
    .target(name: "Basics"),
    .target(
      name: "Schema", path: "Schema",
      resources: [
        .embedInCode("archive_001.sql"), .embedInCode("archive_002.sql"), .embedInCode("state_001.sql"),
        .embedInCode("search_index.sql"),
      ]),
    .target(name: "CPlatform"),
    .target(name: "CCurl"),
    // Few systems have gumbo installed, so it is linked into the binary.
    .target(
      name: "CGumbo",
      linkerSettings: [
        .linkedLibrary(":libgumbo.a", .when(platforms: [.linux])),
        .linkedLibrary("gumbo", .when(platforms: [.macOS])),
        .linkedLibrary("iconv", .when(platforms: [.macOS])),
      ]),
    .target(
      name: "CTerminal",
      linkerSettings: [
        .linkedLibrary("ncursesw", .when(platforms: [.linux])),
        .linkedLibrary("tinfo", .when(platforms: [.linux])),
        .linkedLibrary("ncurses", .when(platforms: [.macOS])),
      ]),
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),

    .testTarget(name: "UnitTests", dependencies: ["Support", "FuzzTargets", "Sync", "Reader", "WebPage"]),
    .testTarget(name: "EndToEndTests", dependencies: ["Support", "SQLite"]),
    .executableTarget(
      name: "simulate", dependencies: ["Support", "Sync", "Interchange"], path: "Tests/Simulation"),
    .target(name: "Support", dependencies: ["HackerNews"], path: "Tests/Support"),
    .target(
      name: "FuzzTargets", dependencies: ["Interchange", "Presentation", "WebPage"], path: "Tests/FuzzTargets"
    ),
  ]
)

// libFuzzer brings its own `main`, so scripts/fuzz links this library itself.
if Context.environment["HNARCHIVE_FUZZ"] != nil {
  package.targets.append(.target(name: "Fuzzer", dependencies: ["FuzzTargets"], path: "Tests/Fuzzer"))
  package.products.append(.library(name: "Fuzzer", type: .static, targets: ["Fuzzer"]))
}
