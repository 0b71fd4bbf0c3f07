"""The static back end's sums for many passages at once."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache, reduce

import numpy as np
from numpy.typing import ArrayLike

from coldstart_py import words
from coldstart_py.embeddings.table import Piece

_END = -1
_PASSAGES_AT_ONCE = 64


def sign_bits(vectors: ArrayLike) -> bytes:
    return np.packbits(np.asarray(vectors) > 0, axis=1, bitorder="little").tobytes()


class Sums:
    def __init__(self, pieces: Callable[[str], list[Piece]], dimensions: int) -> None:
        self._pieces = pieces
        self._vectors = np.zeros((1024, dimensions), np.int8)
        self._used = 0
        self._row_of = cache(self._row)
        self._rows_of = words.Memo(self._identifier_rows)
        self._rows_of[words.LINE_END] = array("i", [_END]).tobytes()

    def _identifier_rows(self, identifier: bytes) -> bytes:
        return b"".join(map(self._row_of, words.parts(identifier[:200].decode(errors="ignore"))))

    def _row(self, word: str) -> bytes:
        """Empty for a word that the model has nothing for."""
        if not (pieces := self._pieces(word)):
            return b""
        if self._used == len(self._vectors):
            self._vectors = np.concatenate([self._vectors, np.zeros_like(self._vectors)])
        total = reduce(np.add, [weight * np.frombuffer(vector, np.int8) for weight, vector in pieces])
        self._vectors[self._used] = np.minimum(np.maximum(np.rint(total), -127), 127)
        self._used += 1
        return array("i", [self._used - 1]).tobytes()

    def signs(self, passages: Sequence[str]) -> bytes:
        starts = range(0, len(passages), _PASSAGES_AT_ONCE)
        return b"".join(self._signs(passages[start : start + _PASSAGES_AT_ONCE]) for start in starts)

    def _signs(self, passages: Sequence[str]) -> bytes:
        tokens = words.tokens("\n".join(passage.replace("\n", " ") for passage in passages))
        stream = np.frombuffer(b"".join(map(self._rows_of.__getitem__, tokens)), np.int32)
        is_word = stream != _END
        rows, columns = np.unique(stream[is_word], return_inverse=True)
        cells = np.cumsum(~is_word)[is_word] * len(rows) + columns
        counts = np.bincount(cells, minlength=len(passages) * len(rows)).reshape(len(passages), len(rows))
        # Whole numbers add up exactly, so the bits don't depend on the order in which words were first met.
        damped = np.rint(4 * np.sqrt(counts, dtype=np.float32))
        return sign_bits(damped @ self._vectors[rows].astype(np.float32))
