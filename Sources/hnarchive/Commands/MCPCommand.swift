import MCP
import Platform

extension Command {
  static let mcp = Command(
    name: "mcp", summary: "Let an AI assistant read the archive, over the Model Context Protocol",
    details: """
      A client starts this command, and talks to it on standard input and output. Its tools are search, thread, day, \
      user, article, related, trend, bookmarks and status. It changes nothing, and never uses the network.
      """,
    examples: ["mcp"]
  ) { context in
    try context.arguments.allowWords(0)
    if isatty(STDIN_FILENO) == 1 { context.hint("Waiting for an MCP client's messages; Ctrl-D ends.") }
    var session = Session(services: try context.servingServices(mayWrite: false))
    try session.run(input: STDIN_FILENO, output: context.console.output)
  }
}
