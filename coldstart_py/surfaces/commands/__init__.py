"""The commands. Each is the `COMMAND` of a module of its name, imported only when it is called for."""

from coldstart_py.surfaces.options import Command

GROUPS = {
    "Ask": ("find", "gs"),
    "Ask more": ("impact", "context", "overview", "graph", "notes"),
    "Connect": ("init", "unwire", "mcp", "lsp", "completions"),
    "Look after": ("index", "status", "stop", "restart", "projects", "doctor", "bench"),
}
NAMES = tuple(name for names in GROUPS.values() for name in names)


def load(name: str) -> Command:
    command: Command = __import__(f"{__name__}.{name}", fromlist=["COMMAND"]).COMMAND
    return command
