"""How the items of a job are shared out among workers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from coldstart_py.languages.table import language_of

_ROUNDS = 3  # batches that are always left for each worker
_SMALLEST = 4
_RARE_SHARE = 10  # a language is rare if it has less than a worker's share divided by this
_LARGEST = 500


def tapering(items: Sequence[Any], size: int, workers: int) -> Iterator[Sequence[Any]]:
    """Large batches cost less for each item. They shrink toward the end, so that no worker waits long for another."""
    start = 0
    while start < len(items):
        end = start + min(size, max(_SMALLEST, (len(items) - start) // (_ROUNDS * workers)))
        yield items[start:end]
        start = end


def by_language(files: Sequence[Any], size: int, workers: int) -> Iterator[Sequence[Any]]:
    """A query takes up to a fifth of a second to compile, so the files of a rare language go to one worker."""
    groups = defaultdict(list)
    for file in files:
        groups[language_of(file[0])].append(file)
    rare = min(len(files) // (_RARE_SHARE * workers), _LARGEST)
    yield from (group for group in groups.values() if len(group) <= rare)
    yield from tapering([file for group in groups.values() if len(group) > rare for file in group], size, workers)
