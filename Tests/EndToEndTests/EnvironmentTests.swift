import Basics
import HackerNews
import Support
import Testing

struct EnvironmentTests {
  /// The searcher cannot write the folder, and its owner goes on changing the files.
  @Test(arguments: [true, false]) func aLongSearchSeesNewItemsAndMutes(isReadOnly: Bool) throws {
    let sandbox = try Sandbox(items: [.story(1, "Walrus one")])
    try sandbox.scratch.write("more.jsonl", [Item.story(2, "Walrus two")].jsonLines)
    let output = try sandbox.script(
      """
      mkdir own; mv archive.db archive.db.state own; export HNARCHIVE_DB=own/archive.db
      lock() { [ "$1" = false ] || chmod -R a-w own; }; trap 'chmod -R u+w own' EXIT
      # Permissions do not bind root, so root gives up the capabilities that lift them.
      [ $UID != 0 ] || bound='setpriv --bounding-set -dac_override,-dac_read_search'
      lock $1; coproc $bound hnarchive search --stdin
      ask() { echo walrus >&${COPROC[1]}; read -r reply <&${COPROC[0]}; jq -c '[.hits[].id, .muted]' <<< "$reply"; }
      ask
      chmod -R u+w own; hnarchive -q import more.jsonl; lock $1; ask
      chmod -R u+w own; hnarchive mute add one > /dev/null; lock $1; ask
      """, String(isReadOnly))
    #expect(output == "[1,null]\n[2,1,null]\n[2,1]\n")
  }

  @Test func aLongSearchReadsItsDatesInTheZoneOfTheMoment() throws {
    let sandbox = try Sandbox(items: [.story(1, "Walrus", time: Day(utc: mayDay).utcEnd - 600)])
    let output = try sandbox.script(
      """
      coproc hnarchive search --stdin --since 2024-05-02 date:2024-05-02
      ask() { echo walrus >&${COPROC[1]}; read -r reply <&${COPROC[0]}; jq -c '[.hits[].id]' <<< "$reply"; }
      ask; hnarchive config set tz Asia/Tokyo > /dev/null; ask
      """)
    #expect(output == "[]\n[1]\n")
  }

  @Test func aConfigFileMayBeTheNullDevice() throws {
    let sandbox = try Sandbox(items: [.story(1, "Walrus")])
    try sandbox.script("mkdir -p .config/hnarchive; ln -s /dev/null .config/hnarchive/config")
    #expect(try sandbox.ids("search", "walrus") == [1])
  }

  @Test func aChildKeepsTheUsersTimeZone() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let terminal = try Tmux(sandbox)
    try terminal.enter(
      "TZ=Europe/Oslo PAGER='cat > /dev/null; echo \"zone=$TZ.\"' hnarchive day --tz Asia/Tokyo")
    try terminal.expect("zone=Europe/Oslo.")
  }

  @Test func aRelativeXDGPathIsIgnoredAndNewFoldersArePrivate() throws {
    let output = try Sandbox().script(
      """
      unset HNARCHIVE_DB; export XDG_DATA_HOME=data XDG_CONFIG_HOME=config; umask 022
      hnarchive mark read 1 > /dev/null; hnarchive config set width 50 > /dev/null
      test ! -e data; test ! -e config
      find .local .config -type d -perm 700 | sort
      """)
    #expect(
      output.lines.dropLast() == [
        ".config", ".config/hnarchive", ".local", ".local/share", ".local/share/hnarchive",
      ])
  }

  @Test func theFirstSyncGivesACronLineThatWorksWithoutTheShellsVariables() throws {
    let server = try StandIn(.site(count: 20, spacing: hour))
    let sandbox = try Sandbox(server: server)
    sandbox.environment["HNARCHIVE_DB"] = nil
    sandbox.environment["XDG_DATA_HOME"] = sandbox.scratch.path("Ann's 100% data")
    let syncOnATerminal = "script -qec 'no_proxy=127.0.0.1 hnarchive sync --no-history' /dev/null"
    let line = try #require(
      try sandbox.script(syncOnATerminal).lines.first { $0.hasPrefix("*/15 * * * * no_proxy=127.0.0.1 /") })
    #expect(line.hasSuffix(" --no-history"))
    #expect(try !sandbox.script(syncOnATerminal).contains("crontab"))
    // Cron would end the command at a bare percent sign.
    #expect(!line.replacing("\\%", with: "").contains("%"))
    try #require(line.contains("--firebase-url http://127.0.0.1"))
    try #require(line.contains("--algolia-url http://127.0.0.1"))
    let command = line.dropFirst(13).replacing("\\%", with: "%").replacing(" --jitter 15m", with: "")
    try server.put([.story(21, "Late walrus", time: sandbox.now)])
    try sandbox.script("env -i HOME=$HOME HNARCHIVE_NOW=$HNARCHIVE_NOW sh -c \"$1\"", String(command))
    #expect(try sandbox.ids("search", "walrus") == [21])
  }

  @Test(arguments: ["SSL_CERT_FILE", "CURL_CA_BUNDLE"]) func aCertificateFileIsTrusted(variable: String)
    throws
  {
    let sandbox = try Sandbox()
    try sandbox.scratch.write("v0/item/1.json", Item.story(1).firebaseJSON.jsonText)
    let output = try sandbox.script(
      """
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \\
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 2> /dev/null
      coproc openssl s_server -accept 127.0.0.1:0 -key key.pem -cert cert.pem -WWW 2> /dev/null
      trap "kill $COPROC_PID" EXIT
      until [ "$word" = ACCEPT ]; do read -r word address <&${COPROC[0]}; done
      export HNARCHIVE_FIREBASE_URL=https://$address/v0
      hnarchive -q sync 1 --max-time 2s 2> /dev/null || true
      hnarchive search story --count
      env $1=cert.pem hnarchive -q sync 1
      hnarchive search story --count
      """, variable)
    #expect(output == "0\n1\n")
  }
}
