"""Facts and links, packed into the rows that hold them. Workers do this, so that the writer only has to insert."""

from array import array
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from coldstart_py.graph.links import Links
from coldstart_py.languages.facts import Facts, Symbol
from coldstart_py.store import format as layout
from coldstart_py.store.profile import PackedProfile
from coldstart_py.workspace.roles import SOURCE
from coldstart_py.workspace.text import Content, line_count


class FileRows(NamedTuple):
    path: str
    digest: int
    stamp: int
    skipped: str | None = None
    language: str = "text"
    flags: int = 0
    unfinished: bool = False
    offers: tuple[bytes, ...] = ()
    card: bytes = b""
    profile: bytes = b""
    outline: bytes = b""
    sites: bytes = b""
    postings: bytes = b""  # with the file's place in its block left zero

    def interface(self) -> tuple[bytes, list[str]] | None:
        return None if self.skipped else tuple(layout.expand(self.outline))


class LinkRows(NamedTuple):
    id: int
    outgoing: bytes
    edges: list[tuple[int, int, str | None, bytes]]
    loose_calls: bytes
    reads: bytes


class Vectors(NamedTuple):
    sketch: bytes
    vectors: bytes


class VectorRows(NamedTuple):
    id: int
    digest: int  # of the text that was embedded
    sketch: bytes
    vectors: bytes


def file_rows(path: str, content: Content, facts: Facts, role: int, profile: PackedProfile, terms: bytes) -> FileRows:
    offers = tuple(sorted(set(facts.offers)))
    return FileRows(
        path,
        content.digest,
        content.stamp,
        language=facts.language,
        flags=role | (layout.RECODED if content.recoded else 0),
        unfinished=facts.unfinished,
        offers=tuple(map(layout.to_bytes, offers)),
        card=layout.squeeze((line_count(content.text), facts.symbols, facts.problems)),
        profile=(layout.pack if role == SOURCE else layout.squeeze)(profile),
        outline=layout.squeeze((facts.outline, offers)),
        sites=layout.squeeze(facts.sites),
        postings=terms,
    )


def link_rows(
    file: layout.File, family: str, symbols: list[Symbol], links: Links, id_of: Callable[[str], int | None]
) -> LinkRows:
    places = {symbol.key: place for place, symbol in enumerate(symbols)}
    targets: dict[str, layout.References] = {path: {} for path, _ in links.imports}
    for path, symbol, role, line, inside in sorted(links.references):
        targets.setdefault(path, {}).setdefault(symbol, []).extend((role, line, places.get(inside, -1)))
    loose: dict[str, list[int]] = {}
    for name, line, inside in sorted(links.loose):
        loose.setdefault(name, []).extend((line, places.get(inside, -1)))
    own, vias = targets.pop(file.path, {}), dict(links.imports)
    edges = [
        (target, file.id, vias.get(path), layout.pack(references))
        for path, references in targets.items()
        if (target := id_of(path)) is not None
    ]
    counts = {layout.loose_term(family, name): min(len(calls) // 2, 0xFFFF) for name, calls in loose.items()}
    outgoing = layout.squeeze((links.external, links.external_bases, own, loose))
    reads = (np.fromiter(links.reads, np.uint64) << 32).tobytes()
    return LinkRows(file.id, outgoing, edges, _postings(counts), reads)


def vectors(bits: bytes, lines: list[int]) -> Vectors:
    return Vectors(bits[: len(bits) // len(lines)], layout.pack((bits, lines)))


def _postings(weights: Mapping[int, int]) -> bytes:
    return array("Q", [term << 32 | weight for term, weight in weights.items()]).tobytes()
