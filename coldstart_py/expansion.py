"""Whole texts turned into the numbers that their identifiers stand for, with no Python object for an identifier.

A large repository has millions of identifiers and few different ones. Each is known by a 64-bit fingerprint.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coldstart_py import words

_SLOT_BITS = 19
_MOST_NUMBERS = 1 << 22  # remembered at a time
_TELLING_BYTES = 4 * words.LONGEST_IDENTIFIER
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)

_PARTS = re.compile(words.PART.encode()).findall


class Expansion(NamedTuple):
    numbers: NDArray[np.uint32]
    per_line: NDArray[np.intp]  # how many of them each line gave


def ascii_parts(identifier: bytes) -> list[bytes]:
    """As `words.parts` gives them, but with their capitals."""
    if identifier.islower() and (spaced := identifier.replace(b"_", b" ")).replace(b" ", b"").isalpha():
        return spaced.split()
    return _PARTS(identifier)


class Expander:
    """`expand` gives an identifier's numbers, packed. It is asked again for one that has lost its slot to another."""

    def __init__(self, expand: Callable[[bytes], bytes]) -> None:
        self._expand = expand
        self._prints = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._spans = np.zeros(1 << _SLOT_BITS, np.int64)  # where its numbers start, and in the low half their count
        self._numbers = bytearray()

    def of(self, text: str) -> Expansion:
        data = b" " + words.separated(text) + b"\n" + bytes(8)
        characters = np.frombuffer(data, np.uint8)
        inside = characters > ord(" ")
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, ends = edges[::2].copy(), edges[1::2]
        spans = self._look_up(data, starts, ends)
        counts, before = spans & 0xFFFFFFFF, np.zeros(len(spans) + 1, np.intp)
        counts.cumsum(out=before[1:])
        places = ((spans >> 32) - before[:-1]).repeat(counts) + np.arange(before[-1])
        line_ends = starts.searchsorted(np.flatnonzero(characters == ord("\n")))
        return Expansion(np.frombuffer(self._numbers, np.uint32)[places], np.diff(before[line_ends], prepend=0))

    def _look_up(self, data: bytes, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.int64]:
        if len(self._numbers) > 4 * _MOST_NUMBERS:
            self._prints[:], self._numbers = 0, bytearray()
        prints = _fingerprints(data, starts, ends - starts)
        slots = (prints >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        spans = self._spans[slots]
        if len(missed := np.flatnonzero(self._prints[slots] != prints)):
            _, firsts, which = np.unique(prints[missed], return_index=True, return_inverse=True)
            new = missed[firsts]
            learnt = self._learn([data[a:b] for a, b in zip(starts[new].tolist(), ends[new].tolist(), strict=True)])
            spans[missed] = learnt[which]
            self._prints[slots[new]] = prints[new]
            won = self._prints[slots[new]] == prints[new]  # two of them may want one slot
            self._spans[slots[new[won]]] = learnt[won]
        return spans

    def _learn(self, identifiers: list[bytes]) -> NDArray[np.int64]:
        packed = list(map(self._expand, identifiers))
        counts = np.fromiter(map(len, packed), np.int64, len(packed)) // 4
        firsts = counts.cumsum() - counts + len(self._numbers) // 4
        self._numbers += b"".join(packed)
        spans: NDArray[np.int64] = firsts << 32 | counts
        return spans


def _fingerprints(data: bytes, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.uint64]:
    """Eight bytes at a time, for all the identifiers that are still long enough."""
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    prints: NDArray[np.uint64] = (eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")) * _ODD
    longer, done = np.flatnonzero(lengths > 8), 8
    while len(longer) and done < _TELLING_BYTES:
        left, so_far = lengths[longer] - done, prints[longer]
        more = eights[starts[longer] + done] & _FIRST_BYTES.take(left, mode="clip")
        prints[longer] = ((so_far ^ so_far >> np.uint64(32)) * _ODD + more) * _ODD
        longer, done = longer[left > 8], done + 8
    return prints
