"""The command line, MCP and LSP: the only code that knows a protocol."""
