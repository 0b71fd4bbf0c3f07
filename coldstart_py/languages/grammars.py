"""Loads grammars by the manifest, compiles queries, and runs both within a time limit."""

import re
import time
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

from coldstart_py.languages import parts as p
from coldstart_py.languages.outline import FLAGS

HERE = Path(__file__).parent
MAX_DEPTH = 400  # a query's cost grows with the square of the depth, and people write nothing deeper
_STRING_OR_CAPTURE = r'"(?:[^"\\\n]|\\.)*"|@([\w.]+)'
Captures = dict[str, list[Node]]

# The captures that say what a pattern is. All others name its parts.
KINDED = frozenset(("define", "note", "builtin"))  # their first suffix is a word, not a flag
ROLES = KINDED | frozenset((
    "scope", "function", "namespace", "package", "extension", "local", "parameter", "assign", "generic", "return",
    "base", "import", "export", "comment", "mark", "call", "new", "member", "use", "same", "cast", "typeof", "index",
    "await", "either", "apply", "signature", "record", "pair", "unpack", "quoted", "self", "super", "identifier",
    "text", "expected",
))  # fmt: skip


@dataclass(slots=True, frozen=True)
class Pattern:
    rank: int  # where two patterns match one node, the earlier wins
    role: str
    capture: str
    kind: str
    flags: int
    settings: dict[str, str | None]


Match = tuple[Node, Pattern, Captures]  # the node is the one that the pattern's role was captured at


class Verbs(NamedTuple):
    """The patterns that test a call's name as `@_verb`. Trying them on every call would double a query's time."""

    query: Query
    patterns: list[Pattern]
    is_verb: Callable[[bytes], object]


class Compiled(NamedTuple):
    language: Language
    query: Query
    patterns: list[Pattern]
    verbs: Verbs | None


class OutOfTimeError(Exception):
    pass


def time_limit(seconds: float) -> Callable[..., bool]:
    """Says when this much CPU time is spent, so that a busy machine fails no file. The wall clock is cheaper to ask."""
    wall, cpu = time.monotonic() + seconds, time.thread_time() + seconds
    return lambda _at=0, _error=False: time.monotonic() >= wall and time.thread_time() >= cpu


@cache
def manifest() -> dict[str, dict[str, Any]]:
    packaged = HERE.parent / "vendor/grammars/manifest.toml"
    path = packaged if packaged.exists() else HERE.parent.parent / "vendor/grammars/manifest.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _binding(name: str) -> ModuleType:
    """Loads an extension module without its package, whose import would load grammars that we may not need."""
    package, *inner = name.split(".")
    top = find_spec(package)
    for folder in (top.submodule_search_locations or ()) if top and inner else ():
        for suffix in EXTENSION_SUFFIXES:
            path = Path(folder, *inner[:-1], inner[-1] + suffix)
            if path.exists() and (spec := spec_from_file_location(name, path)):
                return module_from_spec(spec)
    return import_module(name)


@cache
def grammar_named(name: str) -> Language:
    row = manifest()[name]
    return Language(getattr(_binding(row["module"]), row.get("function", "language"))())


def _pattern(text: str, rank: int, settings: dict[str, str | None]) -> Pattern:
    code = re.sub(r'"(?:[^"\\]|\\.)*"|;.*', "", text)
    captures = {name for name in re.findall(r"@([\w.]+)", code) if name.partition(".")[0] in ROLES}
    if len(captures) != 1:
        raise ValueError(f"a pattern needs one capture that names its role: {text.strip()}")
    capture = captures.pop()
    role, *suffixes = capture.split(".")
    kind = suffixes.pop(0) if role in KINDED and suffixes else ""
    settings = {p.LETTERS.get(key, key): value for key, value in settings.items()}
    return Pattern(rank, role, capture, kind, sum(FLAGS[each] for each in suffixes), settings)


def _lettered(found: re.Match[str]) -> str:
    """As long as what was written, so that offsets hold for both."""
    name = found[1] or ""
    letter = p.ROLE if name.partition(".")[0] in ROLES else p.LETTERS.get(name)
    return f"@{letter:{len(name)}}" if letter else found[0]


def _query(language: Language, source: str) -> tuple[Query, list[Pattern]]:
    """Its patterns rank by their lines."""
    query, data = Query(language, re.sub(_STRING_OR_CAPTURE, _lettered, source)), source.encode()
    patterns = []
    for at in range(query.pattern_count):
        start, end = query.start_byte_for_pattern(at), query.end_byte_for_pattern(at)
        patterns.append(_pattern(data[start:end].decode(), data.count(b"\n", 0, start), query.pattern_settings(at)))
    return query, patterns


@cache
def compiled(grammar: str, files: Sequence[str]) -> Compiled | None:
    """None if the language has no query."""
    if not all((HERE / name).exists() for name in files):
        return None
    source = "\n".join((HERE / name).read_text(encoding="utf-8") for name in files)
    language = grammar_named(grammar)
    query, patterns = _query(language, _those_with_verbs(source, False))
    if not (verbal := _those_with_verbs(source, True)).strip():
        return Compiled(language, query, patterns, None)
    is_verb = lru_cache(1 << 14)(_verbs_in(verbal).fullmatch)
    return Compiled(language, query, patterns, Verbs(*_query(language, verbal), is_verb))


def _those_with_verbs(source: str, wanted: bool) -> str:
    """The other patterns leave their lines empty."""
    pieces = re.split(r"(?m)^(?=[(\[;])", source)
    is_verbal = [piece[:1] != ";" and "@_verb" in piece for piece in pieces]
    return "".join(p if v == wanted else "\n" * p.count("\n") for p, v in zip(pieces, is_verbal, strict=True))


def _verbs_in(source: str) -> re.Pattern[bytes]:
    verbs: list[str] = []
    for test, quoted in re.findall(r'#([\w-]+)\? @_verb((?:\s+"[^"]*")+)', source):
        strings = re.findall(r'"([^"]*)"', quoted.replace("\\\\", "\\"))
        verbs += strings if test == "match" else map(re.escape, strings)
    return re.compile("|".join(verbs).encode())


def parse(language: Language, data: bytes, is_late: Callable[..., bool]) -> Tree:
    # The tree keeps `read` for the text of predicates, which want little at a time.
    chunk = 1 << 16

    def read(offset: int, _point: object) -> bytes:
        return data[offset : offset + chunk]

    try:
        tree = Parser(language).parse(read, progress_callback=is_late)
    except ValueError as error:
        raise OutOfTimeError from error
    chunk = 128
    return tree


def run(compiled: Compiled, root: Node, data: bytes, is_late: Callable[..., bool]) -> list[Match]:
    cursor = QueryCursor(compiled.query, match_limit=4096)
    cursor.set_max_start_depth(MAX_DEPTH)
    matches = _matches(cursor.matches(root, progress_callback=is_late), compiled.patterns)
    if verbs := compiled.verbs:
        cursor = QueryCursor(verbs.query, match_limit=4096)
        cursor.set_max_start_depth(0)
        calls = _calls_of_verbs(verbs.is_verb, matches, data)
        matches_at = partial(cursor.matches, progress_callback=is_late)
        matches += _matches([each for call in calls for each in matches_at(call)], verbs.patterns)
    if is_late():
        raise OutOfTimeError
    return matches


def _matches(found: list[tuple[int, Captures]], patterns: list[Pattern]) -> list[Match]:
    return [(captures[p.ROLE][0], patterns[at], captures) for at, captures in found if p.ROLE in captures]


def _calls_of_verbs(is_verb: Callable[[bytes], object], matches: list[Match], data: bytes) -> dict[Node, None]:
    return {
        node: None
        for node, pattern, captures in matches
        if pattern.role == "call" and is_verb(data[(name := captures[p.NAME][0]).start_byte : name.end_byte])
    }


def first_error(root: Node, shortest: int) -> int | None:
    """The line of the first syntax error that spans at least this many lines."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if (node.is_error or node.is_missing) and node.end_point[0] - node.start_point[0] + 1 >= shortest:
            return node.start_point[0] + 1
        pending.extend(child for child in reversed(node.children) if child.has_error)
    return None
