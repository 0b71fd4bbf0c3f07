"""Asks the library on a linker's behalf, notes each question, and tells which questions a change answers anew."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar
from zlib import crc32

from coldstart_py.graph.links import Library
from coldstart_py.languages import outline as o
from coldstart_py.languages.outline import Outline, digest
from coldstart_py.languages.rules import rules_for
from coldstart_py.languages.table import family_of, language_of
from coldstart_py.languages.values import Definition, File

T = TypeVar("T")
MAX_DEPTH = 48  # questions within questions
MAX_REMEMBERED = 120_000
MAX_FILES = 3_500
MAX_LOOSE_READS = 64
_PUBLISHED = "\1"
_NESTED_TYPE = "\2"


class TooDeepError(Exception):
    pass


def _outline(path: str, packed: bytes) -> Outline:
    return Outline(*o.unpack(packed)) if packed else Outline(language_of(path), "", {}, {})


def unpack_file(path: str, packed: bytes) -> File:
    outline = _outline(path, packed)
    return File(path, outline, rules_for(outline.language), family_of(outline.language))


@lru_cache(maxsize=16384)
def nested_type_read(name: str) -> int:
    """Most names are looked for in every ancestor of a class, and are in none: one read stands for all."""
    return digest(_NESTED_TYPE + name)


class Reader:
    """Answers must not depend on what was asked before. So a remembered answer replays its reads and its depth,
    and one that met a cycle, whose answer depends on where it was entered, is kept for the current file only."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._files: dict[str, File | None] = {}
        self._offers: dict[str, tuple[int, Sequence[str]]] = {}
        self._memory: dict[tuple[Any, ...], tuple[Any, tuple[int, ...], int]] = {}
        self._cyclic: dict[tuple[Any, ...], tuple[Any, tuple[int, ...], int]] = {}
        self._bundles: list[list[int]] = []  # many reads, sorted, for which the read -1, -2... stands
        self._open: set[tuple[Any, ...]] = set()
        self._depth = self._peak = self._cycles = 0
        self.reads: set[int] = set()
        self.sole: dict[tuple[Any, ...], Any] = {}  # what a key leads to that one file offers; its read covers it

    def begin(self, path: str, outline: bytes) -> File:
        """Starts on the next file."""
        if len(self._memory) + len(self._bundles) > MAX_REMEMBERED or len(self._files) > MAX_FILES:
            for each in filter(None, self._files.values()):
                each.definitions.clear()  # they refer to each other, and the collector may be off
            self._memory, self._files, self._offers, self.sole, self._bundles = {}, {}, {}, {}, []
        self._cyclic, self.reads = {}, set()
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = unpack_file(path, outline)
        return file

    def remember(self, compute: Callable[..., T], *arguments: Any) -> T | None:
        key = (compute, arguments)
        known = self._memory.get(key)
        if known is None and self._cyclic and (known := self._cyclic.get(key)) is not None:
            self._cycles += 1
        if known is not None and (peak := self._depth + known[2]) <= MAX_DEPTH:
            self.reads.update(known[1])
            if peak > self._peak:
                self._peak = peak
            return known[0]  # type: ignore[no-any-return]
        if key in self._open:
            self._cycles += 1
            return None
        depth = self._depth
        if depth >= MAX_DEPTH:
            raise TooDeepError
        outer, peak, cycles = self.reads, self._peak, self._cycles
        reads: set[int] = set()
        self.reads = reads
        self._depth = self._peak = depth + 1
        self._open.add(key)
        try:
            answer = compute(self, *arguments)
            memory = self._memory if self._cycles == cycles else self._cyclic
            if len(reads) > MAX_LOOSE_READS:
                self._bundles.append(sorted(reads))
                reads = {-len(self._bundles)}
            memory[key] = (answer, tuple(reads), self._peak - depth)
            return answer
        finally:
            self._open.remove(key)
            outer |= reads
            self.reads, self._depth = outer, depth
            if peak > self._peak:
                self._peak = peak

    def all_reads(self) -> set[int]:
        """The current file's reads, with the bundles opened."""
        reads, opened = set(self.reads), set[int]()
        pending = [each for each in reads if each < 0]
        while pending:
            if (bundle := pending.pop()) not in opened:
                opened.add(bundle)
                inner = self._bundles[-bundle - 1]
                reads.update(inner)
                pending += inner[: bisect_left(inner, 0)]
        return reads - opened

    def load(self, path: str) -> File | None:
        """Notes no read: for a file that an offer has just named."""
        if path not in self._files:
            packed = self._library.outline(path)
            self._files[path] = None if packed is None else unpack_file(path, packed)
        return self._files[path]

    def file(self, path: str) -> File | None:
        file = self.load(path)
        self.reads.add(file.seed if file else o.file_seed(path))
        return file

    def exists(self, path: str) -> bool:
        return self.file(path) is not None

    def offering(self, key: str) -> Sequence[str]:
        known = self._offers.get(key)
        if known is None:
            known = self._offers[key] = (digest(key), self._library.offering(key))
        self.reads.add(known[0])
        return known[1]

    def published(self, path: str, key: str) -> Any:
        self.reads.add(digest(_PUBLISHED + key, o.file_seed(path)))
        file = self.load(path)
        return file.published.get(key) if file else None

    def entries(self, file: File, chain: str, name: str) -> tuple[Definition, ...]:
        self.reads.add(crc32(name.encode("utf-8", "surrogatepass"), file.seed))
        names = file.table.get(chain)
        return definitions(file, chain, name) if names is not None and name in names else ()

    def offered(self, key: str, paths: Sequence[str], name: str) -> list[Definition]:
        """The entries that these files offer under a key. Reading the key covers them."""
        return [
            definition
            for path in paths
            if (file := self.load(path)) is not None
            for chain, names in file.table.items()
            if name in names and o.entry_key(file.family, file.namespace, chain, name) == key
            for definition in definitions(file, chain, name)
        ]


def definitions(file: File, chain: str, name: str) -> tuple[Definition, ...]:
    names = file.table.get(chain)
    if names is None or name not in names:
        return ()
    made = file.definitions.get((chain, name))
    if made is None:
        made = file.definitions[chain, name] = tuple([Definition(file, chain, name, each) for each in names[name]])
    return made


def _answers(path: str, version: tuple[bytes, Sequence[str]] | None) -> dict[int, list[Any]]:
    """Each read that this file has a part in, and that part."""
    if version is None:
        return {}
    language, namespace, table, published = _outline(path, version[0])
    seed, family, offers = o.file_seed(path), family_of(language), set(version[1])
    answers: dict[int, list[Any]] = {seed: [language, namespace]}
    for key in sorted(offers):
        answers.setdefault(digest(key), []).append(key)
    for key, value in sorted(published.items()):
        answers.setdefault(digest(_PUBLISHED + key, seed), []).append(value)
    for chain, name, entries in sorted(o.entries_of(table), key=lambda each: each[:2]):
        part = (namespace, chain, entries)
        answers.setdefault(digest(name, seed), []).append(part)
        if (key := o.entry_key(family, namespace, chain, name)) in offers:
            answers[digest(key)].append(part)
        if not o.is_namespace(chain) and any(entry[0] in o.TYPE_KINDS for entry in entries):
            answers.setdefault(nested_type_read(name), []).append(part)
    return answers


def changed_reads(
    path: str, old: tuple[bytes, Sequence[str]] | None, new: tuple[bytes, Sequence[str]] | None
) -> set[int]:
    """The reads whose answers differ between two versions, (outline, offers) or absent, of a file."""
    if old is not None and new is not None and old[0] == new[0] and list(old[1]) == list(new[1]):
        return set()
    before, after = _answers(path, old), _answers(path, new)
    return {read for read in before.keys() | after.keys() if before.get(read) != after.get(read)}
