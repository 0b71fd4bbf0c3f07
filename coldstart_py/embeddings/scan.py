"""A query's similarity to many packed sign vectors, without loading numpy and without a Python loop over them."""

import math
import sys
from collections.abc import Iterator, Sequence

_LEVELS = 7  # so that four bytes' worth of agreement, 4 x 8 x 7, still fits in one byte
_PLUS = [bytes(range(step, 256)) + bytes(step) for step in range(_LEVELS + 1)]


class Probe:
    """For each byte of a sign vector, a table of how much of the query's weight its eight bits agree with."""

    def __init__(self, vector: Sequence[float]) -> None:
        self.width = (len(vector) + 7) // 8
        spread = math.sqrt(sum(value * value for value in vector) / len(vector)) or 1.0
        levels = [max(-_LEVELS, min(_LEVELS, round(2.8 * value / spread))) for value in vector]
        levels += [0] * (8 * self.width - len(levels))
        self.is_empty = not any(levels)
        self._total = sum(map(abs, levels))
        self._norm = math.sqrt(sum(level * level for level in levels) * len(vector)) or 1.0
        self._tables = []
        for start in range(0, len(levels), 8):
            table = b"\0"
            for level in levels[start : start + 8]:
                table = table.translate(_PLUS[max(-level, 0)]) + table.translate(_PLUS[max(level, 0)])
            self._tables.append(table)

    def agreements(self, signs: bytes) -> memoryview:
        """One number for each vector."""
        return self.of_columns([signs[at :: self.width] for at in range(self.width)])

    def of_columns(self, columns: Sequence[bytes]) -> memoryview:
        """From the vectors' first bytes, their second bytes and so on."""
        agreed = list(map(bytes.translate, columns, self._tables))
        if "numpy" in sys.modules:  # as in a server
            from coldstart_py.embeddings.sums import totals

            return totals(agreed)
        return _totals(agreed)

    def descending(self, agreements: memoryview) -> Iterator[list[int]]:
        """The places of the agreements, in groups of nearly equal ones, the highest first."""
        raised = int.from_bytes(agreements, sys.byteorder) << 16 - self._total.bit_length()
        levels = raised.to_bytes(agreements.nbytes, sys.byteorder)[sys.byteorder == "little" :: 2]
        for level in range(255, -1, -1):
            places, at = [], -1
            while (at := levels.find(level, at + 1)) >= 0:
                places.append(at)
            yield places

    def cosine(self, agreement: int) -> float:
        return (2 * agreement - self._total) / self._norm


def _totals(columns: Sequence[bytes]) -> memoryview:
    """The sum of their first bytes, of their second bytes and so on: added as big integers, with a lane for each."""
    pairs = ((count := len(columns[0])) + 1) // 2
    mask, even, odd = int.from_bytes(b"\0\xff" * pairs), 0, 0
    for first in range(0, len(columns), 4):
        narrow = sum([int.from_bytes(each, "little") for each in columns[first : first + 4]])
        even += narrow & mask  # a byte would overflow, so each gets its neighbour's room too
        odd += narrow >> 8 & mask
    totals = memoryview(bytearray(4 * pairs)).cast("H")
    totals[::2], totals[1::2] = (_lanes(total, pairs) for total in (even, odd))
    return totals[:count]


def _lanes(number: int, count: int) -> memoryview:
    """Its 16-bit lanes, the lowest first."""
    lanes = memoryview(number.to_bytes(2 * count, sys.byteorder)).cast("H")
    return lanes if sys.byteorder == "little" else lanes[::-1]
