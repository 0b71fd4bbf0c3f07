"""The files that tend to be edited with a file."""

import posixpath
from collections.abc import Collection
from typing import TYPE_CHECKING

from coldstart_py.store.format import File
from coldstart_py.store.index import Index

if TYPE_CHECKING:
    from coldstart_py.records import Partner

_COMMITS = 400
_HALF_LIFE = 1000
_SWEEPING = 40
_WEIGHED = 30
_LISTED = 10


def edited_together(index: Index, file: File, linked: Collection[str] = ()) -> list["Partner"]:
    """Best first. `linked` are the files that this one imports or is imported by."""
    ages = index.changes_of(file.path)[:_COMMITS]
    weights: dict[str, float] = {}
    counts: dict[str, int] = {}
    for age, change in zip(ages, index.changes(ages), strict=True):
        if 1 < change.size <= _SWEEPING:
            weight = 0.5 ** (age / _HALF_LIFE) / (change.size - 1) ** 0.5
            for path in change.paths:
                weights[path] = weights.get(path, 0.0) + weight
                counts[path] = counts.get(path, 0) + 1
    weights.pop(file.path, None)
    scores: dict[str, float] = {}
    for path in sorted(weights, key=lambda path: (-weights[path], path)):
        if (other := index.file(path)) and not other.skipped:
            scores[path] = weights[path] * _kinship(file, other, linked) / len(index.changes_of(path)) ** 0.2
            if len(scores) == _WEIGHED:
                break
    best = sorted(scores, key=lambda path: (-scores[path], path))[:_LISTED]
    return [{"path": path, "together": counts[path], "of": len(ages)} for path in best]


def _kinship(file: File, other: File, linked: Collection[str]) -> float:
    same_folder = posixpath.dirname(file.path) == posixpath.dirname(other.path)
    return (1.3 if other.path in linked else 1.0) * (1.2 if same_folder else 1.0)
