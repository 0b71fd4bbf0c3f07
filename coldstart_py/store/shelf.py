"""The index as a linker's library. A linker asks about many keys, and most of them no file offers."""

from collections.abc import Sequence
from functools import cached_property

from coldstart_py.store.index import Index

_FEW_QUESTIONS = 1000
_ROWS_FOR_A_QUESTION = 12  # that are read in the time of one look-up


class Shelf:
    """Holds only while the index stands still."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.outline = index.outline
        self._answers: dict[str, Sequence[str]] = {}
        self._offers: dict[str, str] | None = None  # all of them, once asking key by key has cost as much

    @cached_property
    def _worth_a_scan(self) -> int:
        return self._index.offer_count() // _ROWS_FOR_A_QUESTION

    def offering(self, key: str) -> Sequence[str]:
        if self._offers is not None and key not in self._offers:
            return ()
        if (paths := self._answers.get(key)) is None:
            paths = self._answers[key] = self._look_up(key)
        return paths

    def _look_up(self, key: str) -> Sequence[str]:
        if self._offers is not None:
            return sorted(map(self._index.catalog.paths.__getitem__, map(int, self._offers[key].split(","))))
        if len(self._answers) > _FEW_QUESTIONS and len(self._answers) > self._worth_a_scan:
            self._offers = self._index.offers()
        return self._index.offering(key)
