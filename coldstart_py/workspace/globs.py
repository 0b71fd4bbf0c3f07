"""Path patterns as `--path` and the settings take them, after the rules of .gitignore."""

import re
from collections.abc import Callable, Iterable


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Whether a path, or a folder above it, fits any pattern. One with no inner `/` fits at any depth."""
    from fnmatch import translate

    compiled = [
        [None if part == "**" else re.compile(translate(part)).match for part in segments(spelling)]
        for pattern in patterns
        for spelling in _expand_braces(pattern)
    ]

    def fits(path: str) -> bool:
        names = path.split("/")
        for parts in compiled:
            reached = [0]
            for part in parts:
                if part is None:
                    reached = list(range(reached[0], len(names) + 1))
                elif not (reached := [at + 1 for at in reached if at < len(names) and part(names[at])]):
                    break
            if reached:
                return True
        return False

    return fits


def segments(pattern: str) -> list[str]:
    pattern = pattern.strip().replace("\\", "/")
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    # A bracket is far more often part of a route's folder name (`[id]`) than a class of letters.
    parts = [part if "*" in part or "?" in part else part.replace("[", "[[]") for part in parts]
    return parts if "/" in pattern.rstrip("/") else ["**", *parts]


def _expand_braces(pattern: str) -> list[str]:
    spellings = [""]
    for index, piece in enumerate(re.split(r"\{([^{}]*,[^{}]*)\}", pattern)):
        choices = piece.split(",") if index % 2 else [piece]
        spellings = [start + choice for start in spellings for choice in choices][:256]
    return spellings


def path_filter(globs: str) -> Callable[[str], bool]:
    """The test that `--path GLOB,!GLOB` describes."""
    patterns = [each.strip() for each in re.split(r",(?![^{]*\})", globs) if each.strip()]
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
    included = matcher(wanted)
    excluded = matcher(pattern[1:] for pattern in patterns if pattern.startswith("!"))
    return lambda path: (not wanted or included(path)) and not excluded(path)
