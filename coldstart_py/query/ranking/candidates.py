"""The first stage: from the postings alone, the few dozen files worth a close look."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappush, heappushpop
from itertools import chain, compress, filterfalse

from coldstart_py.query.ranking.terms import Question, file_count
from coldstart_py.store.format import BLOCK_BITS
from coldstart_py.store.index import Catalog, Postings
from coldstart_py.workspace.roles import TEST

_LOWERED = 0.5  # the factor for a file whose role ranks below source
_LEADING = 0.3  # of the best score


class Rough:
    """A rough score for each file that has any of the question's words."""

    def __init__(self, question: Question, catalog: Catalog) -> None:
        self._catalog = catalog
        self._scores = scores = [0.0] * len(catalog.paths)
        self._blocks: set[int] = set()
        for term in question.terms:
            self._add(term.postings, term.share)
            for file_id in term.found:
                scores[file_id] += 150 * term.share
                self._blocks.add(file_id >> BLOCK_BITS)
            for variant in term.longer + term.related:
                if file_count(variant.postings) < 200:
                    self._add(variant.postings, 0.15 * variant.closeness * term.share)
        for term in question.identifiers:
            self._add(term.postings, 0.4 * term.share)
        for name in question.names:
            for file_id, strength in name.declarers.items():
                scores[file_id] += 30 * name.share * strength / len(name.declarers) ** 0.5
                self._blocks.add(file_id >> BLOCK_BITS)
        # In a large repository, a rare word leaves most blocks of ids without a score.
        blocks = [(block << BLOCK_BITS, block + 1 << BLOCK_BITS) for block in sorted(self._blocks)]
        self._scored = [*chain.from_iterable(compress(range(start, end), scores[start:end]) for start, end in blocks)]
        self._top = max(map(scores.__getitem__, self._scored), default=0.0)
        least = _LEADING * self._top
        self._leading = self._sorted([file_id for file_id in self._scored if scores[file_id] > least])

    def _sorted(self, ids: Iterable[int]) -> list[int]:
        return sorted(ids, key=self._scores.__getitem__, reverse=True)

    @cached_property
    def _trailing(self) -> list[int]:
        return self._sorted(self._scored)[len(self._leading) :]

    def _ranked(self) -> Iterator[int]:
        """Most queries need only the leading files in order."""
        yield from self._leading
        yield from self._trailing

    def _add(self, postings: Sequence[Postings], factor: float) -> None:
        scores = self._scores
        for first_id, places, weights in postings:
            self._blocks.add(first_id >> BLOCK_BITS)
            for place, weight in zip(places.tolist(), weights.tolist(), strict=True):
                scores[first_id + place] += factor * weight

    def share(self, file_id: int) -> float:
        """Of the best score."""
        return self._scores[file_id] / self._top if self._top else 0.0

    def best(self, among: Collection[int], but: Collection[int], count: int, lowered: bytes) -> list[int]:
        """`lowered` is not zero for the files of a role that ranks below source."""
        return self._first(filterfalse(but.__contains__, filter(among.__contains__, self._ranked())), count, lowered)

    def best_tests(self, count: int) -> list[int]:
        flags = self._catalog.flags
        tests = (file_id for file_id in self._ranked() if flags[file_id] == TEST) if TEST in flags else ()
        return self._first(tests, count, bytes(len(flags)))

    def _first(self, ranked: Iterable[int], count: int, lowered: bytes) -> list[int]:
        """Ties go by path, never by id, which differs between a patched index and a fresh one."""
        weighed: dict[int, float] = {}
        top: list[float] = []
        for file_id in ranked:
            score = self._scores[file_id]
            if len(top) == count and score < top[0]:
                break
            weighed[file_id] = score * _LOWERED if lowered[file_id] else score
            (heappushpop if len(top) == count else heappush)(top, weighed[file_id])
        kept = [file_id for file_id, score in weighed.items() if score >= top[0]]
        return sorted(kept, key=lambda file_id: (-weighed[file_id], self._catalog.paths[file_id]))[:count]
