"""Reads the imports that follow a Java file's package without the parser. They would be a seventh of its nodes."""

import re
from typing import Final

_HEAD: Final = re.compile(
    r"(?:/\*(?>[^*]*\*+(?:[^/*][^*]*\*+)*)/|//.*\n|\s)*"
    r"package [\w.]+;((?:\n+import (?:static )?\w[\w.]*\.(?:\w+|\*);(?=\n))+)"
)


def leading_imports(source: str) -> tuple[str, list[tuple[str, str, int]]]:
    """Any that are written another way, and all after those, are left to the parser."""
    if not (head := _HEAD.match(source)):
        return source, []
    start, end = head.span(1)
    lines, imports = head[1].split("\n"), []
    for row, line in enumerate(lines, source.count("\n", 0, start)):
        if line:
            module, _, name = line[line.rfind(" ") + 1 : -1].rpartition(".")
            imports.append((module, name, row))
    return source[:start] + "\n" * (len(lines) - 1) + source[end:], imports
