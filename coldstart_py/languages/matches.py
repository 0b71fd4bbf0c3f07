"""Sorts a query's matches by what they are for."""

from collections import defaultdict
from typing import Any, Final

from tree_sitter import Node

from coldstart_py.languages.outline import AS_TYPE
from coldstart_py.languages.patterns import Captures, Match

# Of two that start and end together, the lower is the outer one.
_PLACED: Final = {
    "namespace": 0, "extension": 0, "define": 1, "function": 2, "scope": 3,
    "local": 4, "parameter": 4, "assign": 4, "generic": 4,
}  # fmt: skip
_LISTED: Final = frozenset(("package", "return", "base", "import", "export", "comment", "mark", "note", "use", "text"))
_EVALUATED: Final = frozenset(("call", "new", "cast"))


class Matches:
    def __init__(self, data: bytes, matches: list[Match]) -> None:
        # One character for each byte, so that a node's offsets are the string's.
        self.raw = data.decode("latin-1")
        self.forms: dict[int, Match] = {}  # expressions, by node
        self.placed: list[Any] = []  # scopes and what they declare, in order: start first, and the match last
        self.listed: dict[str, list[Match]] = defaultdict(list)
        self.evaluated: list[Any] = []  # calls and casts, the inner ones first: end, -start, node's id
        self.members: list[Node] = []
        self._sort(matches)
        self.placed.sort()
        self.evaluated.sort()

    def _sort(self, matches: list[Match]) -> None:
        forms, placed, evaluated = self.forms, self.placed, self.evaluated
        for match in matches:
            node, pattern = match.node, match.pattern
            role = pattern.role
            if role in _LISTED:
                self.listed[role].append(match)
                if role != "import":
                    continue
            elif role in _PLACED:
                placed.append((node.start_byte, -node.end_byte, _PLACED[role], pattern.rank, len(placed), match))
                if role != "function":
                    continue
            key = node.id
            if key not in forms:
                forms[key] = match
                if role in _EVALUATED or (role == "builtin" and pattern.flags & AS_TYPE):
                    evaluated.append((node.end_byte, -node.start_byte, key))
                elif role == "member":
                    self.members.append(node)
            elif pattern.rank < forms[key].pattern.rank:
                forms[key] = match

    def comments(self) -> list[tuple[int, int]]:
        lines = set()
        for match in self.listed["comment"]:
            start, (end, column) = match.node.start_point[0] + 1, match.node.end_point
            lines.add((start, end + (column > 0) if end >= start else start))
        return sorted(lines)

    def between(self, start: int, end: int) -> str:
        text = self.raw[start:end]
        return text if text.isascii() else text.encode("latin-1").decode("utf-8", "replace")

    def text(self, node: Node) -> str:
        text = self.raw[node.start_byte : node.end_byte]
        return text if text.isascii() else text.encode("latin-1").decode("utf-8", "replace")

    def part(self, match: Match, capture: str) -> str:
        """The text of a capture, or the constant that `#set!` gives in its place."""
        nodes = match.captures.get(capture)
        return self.text(nodes[0]) if nodes else match.pattern.settings.get(capture) or ""


def first(captures: Captures, name: str) -> Any:
    return captures[name][0] if name in captures else None
