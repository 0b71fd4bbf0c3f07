"""A file's words: its profile, and its entries in the postings."""

import re
from array import array

import numpy as np
from numpy.typing import NDArray

from coldstart_py import templates, words
from coldstart_py.languages.facts import KINDS, Facts
from coldstart_py.store.profile import COMMENT, DECLARATION, LAST_LINE, PREAMBLE, PackedProfile
from coldstart_py.workspace import roles

_LONGEST_LISTED_WORD = 16  # longer ones are whole identifiers, whose parts are listed anyway
_HEAD = 12_000
_IMPORTS = re.compile(
    r"\n(?:(?:import[ {]|from \S+ import |using [\w.= ]+;|# ?include|require[ _(]|use \S+;|package ).*\n+)+"
)
_LICENCE = re.compile(r"(?i)copyright|licen[sc]e[d -]")
_KIND_PLACES = {kind: place for place, kind in enumerate(KINDS)}
# How strongly a name belongs to a file: as its own name, or as a declaration of some kind.
_FILE_NAME = 1
_STRENGTHS = dict.fromkeys(("class", "interface", "enum", "type", "module"), 5) | {
    "function": 4, "method": 4, "macro": 4, "constant": 3, "variable": 2, "property": 2, "key": 2, "heading": 2,
}  # fmt: skip


class Profiler:
    def __init__(self) -> None:
        self._splitter = words.Splitter()
        self._terms_of = words.Memo(self._identifier_terms)
        self._terms_of[words.LINE_END] = bytes(4)
        self._ids: dict[str, int] = {}
        self.spellings: dict[int, str] = {}  # of the terms met since the caller last cleared this

    def _identifier_terms(self, identifier: bytes) -> bytes:
        return array("I", map(self._id, self._splitter.terms(identifier.decode(errors="ignore")))).tobytes()

    def _id(self, term: str) -> int:
        if (found := self._ids.get(term)) is None:
            found = self._ids[term] = words.term_id(term)
            if term.startswith("=") or (len(term) <= _LONGEST_LISTED_WORD and term.isalpha()):
                self.spellings[found] = term
        return found

    def _stream(self, text: str) -> NDArray[np.uint32]:
        """The text's terms in order, with a zero after each line."""
        return np.frombuffer(b"".join(map(self._terms_of.__getitem__, words.tokens(text))), np.uint32)

    def profile(self, path: str, text: str, facts: Facts, role: int) -> tuple[PackedProfile, bytes]:
        symbols = facts.symbols[:LAST_LINE]
        terms, ends, lines = _places(self._stream(text), first=1)
        name_terms, name_ends, named = _places(self._stream("\n".join(s.name.replace("\n", " ") for s in symbols)), 0)
        counts = np.bincount(named, minlength=len(symbols))  # a name of several words counts once more, as a whole
        spans = np.array([(s.start_line, s.end_line) for s in symbols], np.int64).clip(0, LAST_LINE)
        profile = PackedProfile(
            _packed(terms, ends, lines),
            _packed(name_terms, name_ends, named),
            _line_kinds(text, facts),
            (counts - (counts > 1)).clip(1, 255).astype(np.uint8).tobytes(),
            bytes(_KIND_PLACES[symbol.kind] for symbol in symbols),
            spans.astype(np.uint16).tobytes(),
        )

        # These weights only choose a query's candidates. They use no average over the repository, so that a file's
        # postings never depend on another file.
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0] or name
        frequency, name_frequency = np.diff(ends, prepend=0), np.diff(name_ends, prepend=0)
        in_name, in_folder = np.unique(self._stream(stem)), np.unique(self._stream(folder))
        declared = {self._id(words.name_term(stem)): _FILE_NAME}
        for symbol in symbols:
            term = self._id(words.name_term(symbol.name))
            declared[term] = max(declared.get(term, 0), _STRENGTHS[symbol.kind])
        if role not in (roles.DOC, roles.GENERATED):
            declared |= dict.fromkeys(map(words.term_id, templates.keys_of_file(text, role == roles.LOCALE)), 1)
        fields = (
            (terms, 220 * frequency / (frequency + 0.7 + 0.8 * len(lines) / 1200)),
            (name_terms, 110 * name_frequency / (name_frequency + 0.8)),
            (in_name, np.full(len(in_name), 150)),
            (in_folder, np.full(len(in_folder), 50)),
            (np.fromiter(declared, np.uint32), np.fromiter(declared.values(), float)),
        )
        every, which = np.unique(np.concatenate([field[0] for field in fields]), return_inverse=True)
        weights = np.bincount(which, np.concatenate([field[1] for field in fields])).clip(1, 0xFFFF)
        return profile, (every.astype(np.uint64) << 32 | weights.astype(np.uint64)).tobytes()


def _places(stream: NDArray[np.uint32], first: int) -> tuple[NDArray[np.uint32], NDArray[np.intp], NDArray[np.uint16]]:
    is_end = stream == 0
    numbers = np.minimum(np.cumsum(is_end, dtype=np.uint64) + first, LAST_LINE)
    pairs = (stream.astype(np.uint64) << 16 | numbers)[~is_end]
    pairs.sort()
    pairs = pairs[_last_of_runs(pairs)]
    terms = (pairs >> 16).astype(np.uint32)
    last = _last_of_runs(terms).nonzero()[0]
    return terms[last], last + 1, pairs.astype(np.uint16)


def _last_of_runs(values: NDArray[np.unsignedinteger]) -> NDArray[np.bool_]:
    last = np.ones(len(values), bool)
    np.not_equal(values[:-1], values[1:], out=last[:-1])
    return last


def _packed(
    terms: NDArray[np.uint32], ends: NDArray[np.intp], places: NDArray[np.uint16]
) -> tuple[bytes, bytes, bytes]:
    return terms.tobytes(), ends.astype(np.uint16 if len(places) <= 0xFFFF else np.uint32).tobytes(), places.tobytes()


def _line_kinds(text: str, facts: Facts) -> bytes:
    size = min(text.count("\n") + 1, LAST_LINE) + 1
    kinds = bytearray(size)

    def mark(first: int, last: int, kind: int) -> None:
        kinds[first : last + 1] = bytes([kind]) * len(kinds[first : last + 1])

    for first, last in facts.comments:
        mark(first, last, COMMENT)
    head = "\n" + text[:_HEAD]
    if facts.comments and (licence := _LICENCE.search(head, 0, 1500)):
        first = last = head.count("\n", 0, licence.start())
        while last < size and kinds[last] == COMMENT:
            last += 1
        mark(first, last - 1, PREAMBLE)
    for imports in _IMPORTS.finditer(head):
        first = head.count("\n", 0, imports.start() + 1)
        mark(first, first + imports[0].count("\n") - 2, PREAMBLE)
    for symbol in facts.symbols:
        if symbol.line < size:
            kinds[symbol.line] = DECLARATION
    return bytes(kinds)
