import MCP
import Platform
import Settings

extension Command {
  static let mcp = Command(
    name: "mcp", summary: "Let an AI assistant read the archive, over the Model Context Protocol",
    details: """
      A client starts this command, and talks to it on standard input and output. Its tools are \
      \(Session.toolNames.joined(separator: ", ")). It changes nothing, and never uses the network.
      """,
    examples: ["mcp"]
  ) {
    Variant(taking: [Setting.minPoints.option]) { context in
      if isatty(STDIN_FILENO) == 1 { context.hint("Waiting for an MCP client's messages; Ctrl-D ends.") }
      var session = Session(services: try context.servingServices(mayWrite: false))
      try session.run(input: STDIN_FILENO, output: context.console.output)
    }
  }
}
