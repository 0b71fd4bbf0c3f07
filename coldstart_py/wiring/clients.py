"""The agents that we can set up: where each keeps its rules and its MCP servers, and how to tell that it is in use."""

import os
import sys
from typing import NamedTuple

from coldstart_py.workspace.places import program


class Client(NamedTuple):
    name: str
    title: str
    rules: str = ""  # relative to the root, as `servers` is
    servers: str = ""
    key: str = "mcpServers"
    is_typed: bool = False  # whether an entry says "type": "stdio"
    root_variable: str = ""  # what the client replaces with the project's folder
    signs: tuple[str, ...] = ()  # in a project that uses it
    user_folder: str = ""  # in the home of someone who has it
    executable: str = ""
    last_step: str = ""  # left to the user once the server's entry is written


DESKTOP = Client("claude-desktop", "Claude Desktop", last_step="restart it")
OTHER = Client("other", "any agent that reads AGENTS.md", "AGENTS.md")
CLIENTS = (
    Client(
        "claude", "Claude Code", "CLAUDE.md", ".mcp.json", is_typed=True,
        signs=("CLAUDE.md", ".claude", ".mcp.json"), user_folder=".claude", executable="claude",
        last_step="approve the server when it next starts",
    ),
    DESKTOP,
    Client(
        "codex", "Codex", "AGENTS.md", ".codex/config.toml", "mcp_servers",
        signs=(".codex", "AGENTS.md"), user_folder=".codex", executable="codex",
        last_step="trust this project, or it won't read .codex/config.toml",
    ),
    Client(
        "cursor", "Cursor", ".cursor/rules/coldstart.mdc", ".cursor/mcp.json", is_typed=True,
        root_variable="${workspaceFolder}", signs=(".cursor", ".cursorrules"), user_folder=".cursor",
        executable="cursor", last_step="switch the server on in its MCP settings",
    ),
    Client(
        "vscode", "VS Code", ".github/copilot-instructions.md", ".vscode/mcp.json", "servers", is_typed=True,
        root_variable="${workspaceFolder}", signs=(".vscode", ".github/copilot-instructions.md"),
        user_folder=".vscode", executable="code", last_step="trust the server when it first starts",
    ),
    Client(
        "gemini", "Gemini CLI", "GEMINI.md", ".gemini/settings.json",
        signs=("GEMINI.md", ".gemini"), user_folder=".gemini", executable="gemini", last_step="restart it",
    ),
    OTHER,
)  # fmt: skip
BY_NAME = {client.name: client for client in CLIENTS}


def desktop_file() -> str:
    if sys.platform == "win32":
        base = os.environ.get("APPDATA") or os.path.expanduser("~/AppData/Roaming")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.abspath(os.path.join(base, "Claude", "claude_desktop_config.json"))


def servers_file(client: Client) -> str:
    """Empty if we don't know where the client keeps its servers."""
    return desktop_file() if client is DESKTOP else client.servers


def is_installed(client: Client) -> bool:
    folder = os.path.join(os.path.expanduser("~"), client.user_folder)
    return bool(client.user_folder) and (os.path.isdir(folder) or program(client.executable) is not None)
