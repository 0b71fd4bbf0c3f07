"""A file's words: its profile, and its entries in the postings."""

import re
from array import array
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coldstart_py import templates, words
from coldstart_py.languages.facts import KINDS, Facts, Symbol
from coldstart_py.store.profile import COMMENT, DECLARATION, LAST_LINE, PREAMBLE, PackedProfile
from coldstart_py.workspace import roles

_LONGEST_LISTED_WORD = 16  # longer ones are whole identifiers, whose parts are listed anyway
_REMEMBERED = 1 << 16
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
    """Most files are small, so it is the number of calls into numpy that counts, and not the size of their arrays."""

    def __init__(self) -> None:
        self._splitter = words.Splitter()
        self._splitter.stem = lru_cache(_REMEMBERED)(self._splitter.stem)
        self._terms_of = words.Memo(self._identifier_terms)
        self._terms_of[words.LINE_END] = bytes(4)
        self._id = lru_cache(_REMEMBERED)(self._spell)
        self._name_id = lru_cache(_REMEMBERED)(lambda name: self._spell(words.name_term(name)))
        self.spellings: dict[int, str] = {}  # of the terms met since the caller last cleared this

    def _identifier_terms(self, identifier: bytes) -> bytes:
        return array("I", map(self._id, self._splitter.terms(identifier.decode(errors="ignore")))).tobytes()

    def _spell(self, term: str) -> int:
        found = words.term_id(term)
        if term.startswith("=") or (len(term) <= _LONGEST_LISTED_WORD and term.isalpha()):
            self.spellings[found] = term
        return found

    def _stream(self, text: str) -> memoryview:
        """The text's terms in order, with a zero after each line."""
        return memoryview(b"".join(map(self._terms_of.__getitem__, words.tokens(text)))).cast("I")

    def profile(self, path: str, text: str, facts: Facts, role: int) -> tuple[PackedProfile, bytes]:
        symbols = facts.symbols[:LAST_LINE]
        body = _places(self._stream(text), first=1)
        names = _places(self._stream("\n".join([each.name.replace("\n", " ") for each in symbols])), first=0)
        counts = np.bincount(names.places, minlength=len(symbols)).tolist()
        spans = [line for each in symbols for line in (each.start_line, each.end_line)]
        profile = PackedProfile(
            body.packed(),
            names.packed(),
            _line_kinds(text, facts),
            bytes([min(count - 1, 255) if count > 1 else 1 for count in counts]),  # less the one for the whole name
            bytes([_KIND_PLACES[each.kind] for each in symbols]),
            np.minimum(spans, LAST_LINE).astype(np.uint16).tobytes(),
        )

        # These weights only choose a query's candidates. They use no average over the repository, so that a file's
        # postings never depend on another file.
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0] or name
        in_name, in_folder = set(self._stream(stem)), set(self._stream(folder))
        declared = self._declared(stem, symbols)
        if role not in (roles.DOC, roles.GENERATED):
            declared |= dict.fromkeys(map(words.term_id, templates.keys_of_file(text, role == roles.LOCALE)), 1)
        terms = (body.terms, names.terms, np.array([*in_name, *in_folder, *declared], np.uint32))
        weights = (
            220 * body.counts / (body.counts + 0.7 + 0.8 * len(body.places) / 1200),
            110 * names.counts / (names.counts + 0.8),
            np.array([*[150] * len(in_name), *[50] * len(in_folder), *declared.values()], float),
        )
        return profile, _postings(np.concatenate(terms), np.concatenate(weights))

    def _declared(self, stem: str, symbols: list[Symbol]) -> dict[int, int]:
        declared = {self._name_id(stem): _FILE_NAME}
        for symbol in symbols:
            if (strength := _STRENGTHS[symbol.kind]) > declared.get(term := self._name_id(symbol.name), 0):
                declared[term] = strength
        return declared


class _Places(NamedTuple):
    """Each term, sorted, and the lines that it is in."""

    terms: NDArray[np.uint32]
    counts: NDArray[np.intp]
    places: NDArray[np.uint16]

    def packed(self) -> tuple[bytes, bytes, bytes]:
        ends = self.counts.cumsum(dtype=np.uint16 if len(self.places) <= 0xFFFF else np.uint32)
        return self.terms.tobytes(), ends.tobytes(), self.places.tobytes()


def _places(stream: memoryview, first: int) -> _Places:
    terms = np.frombuffer(stream, np.uint32).astype(np.int64)
    is_end = terms == 0
    pairs = (terms << 16 | np.minimum(is_end.cumsum() + first, LAST_LINE))[~is_end]
    pairs.sort()
    pairs = pairs[_runs(pairs)[:-1]]
    terms = pairs >> 16
    bounds = _runs(terms).nonzero()[0]
    return _Places(terms[bounds[:-1]].astype(np.uint32), bounds[1:] - bounds[:-1], pairs.astype(np.uint16))


def _runs(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """True where a run of equal values starts, and once more after the last."""
    starts = np.empty(len(values) + 1, bool)
    starts[0] = starts[-1] = True
    np.not_equal(values[:-1], values[1:], out=starts[1:-1])
    return starts


def _postings(terms: NDArray[np.uint32], weights: NDArray[np.float64]) -> bytes:
    """Each term once, with the sum of its weights."""
    order = terms.argsort(kind="stable")
    terms = terms[order]
    is_first = _runs(terms)[:-1]
    sums = np.bincount(is_first.cumsum(), weights[order])[1:]
    entries: NDArray[np.uint64] = terms[is_first].astype(np.uint64) << 32 | np.maximum(sums, 1).astype(np.uint64)
    return entries.tobytes()


def _line_kinds(text: str, facts: Facts) -> bytes:
    size = min(text.count("\n") + 1, LAST_LINE) + 1
    kinds = bytearray(size)

    def mark(first: int, last: int, kind: int) -> None:
        kinds[first : last + 1] = bytes([kind]) * len(kinds[first : last + 1])

    for first, last in facts.comments:
        if first == last < size:
            kinds[first] = COMMENT
        else:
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
