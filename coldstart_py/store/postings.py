"""Writing postings: a block is read, its changed files' entries are replaced, and the rows that differ are written."""

import sqlite3
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from coldstart_py.store.format import BLOCK_BITS, BUCKET_BITS, TERMS, posting_row

_PLACES = (1 << BLOCK_BITS) - 1
_BUCKET_STARTS = np.arange(1 << BUCKET_BITS, dtype=np.uint64) << np.uint64(64 - BUCKET_BITS)


def replace(connection: sqlite3.Connection, kind: int, files: Mapping[int, bytes]) -> set[int]:
    """Give these files these postings. Of `TERMS`, returns those that were new to a block."""
    blocks: dict[int, dict[int, bytes]] = {}
    for file_id, postings in files.items():
        blocks.setdefault(file_id >> BLOCK_BITS, {})[file_id & _PLACES] = postings
    return {term for block, places in blocks.items() for term in _replace(connection, kind, block, places)}


def _replace(connection: sqlite3.Connection, kind: int, block: int, places: dict[int, bytes]) -> list[int]:
    first = posting_row(kind, block)
    query = "SELECT id, data FROM postings WHERE id BETWEEN ? AND ? ORDER BY id"
    rows = dict(connection.execute(query, (first, posting_row(kind, block + 1) - 1)))
    old = _entries(b"".join(rows.values()))
    replaced = np.zeros(1 << BLOCK_BITS, bool)
    replaced[list(places)] = True
    added = np.concatenate([_entries(postings) | np.uint64(place << 16) for place, postings in places.items()])
    added.sort()
    entries = np.concatenate([old[~replaced[old >> 16 & _PLACES]], added])
    entries.sort(kind="stable")  # a merge of two sorted runs

    data, starts = entries.tobytes(), [*(8 * entries.searchsorted(_BUCKET_STARTS)).tolist(), entries.nbytes]
    buckets = ((first + bucket, data[starts[bucket] : starts[bucket + 1]]) for bucket in range(1 << BUCKET_BITS))
    changed = [(row, bucket) for row, bucket in buckets if bucket != rows.get(row, b"")]
    connection.executemany("INSERT OR REPLACE INTO postings VALUES (?, ?)", changed)

    if kind != TERMS:
        return []
    terms = added >> 32
    terms = np.concatenate([terms[:1], terms[1:][terms[1:] != terms[:-1]]])
    known = old.searchsorted(terms << 32) < old.searchsorted(terms << 32 | 0xFFFFFFFF)
    new: list[int] = terms[~known].tolist()
    return new


def holders(connection: sqlite3.Connection, kind: int, terms: Collection[int], blocks: int) -> set[int]:
    """The files that have any of these terms."""
    wanted = np.fromiter(terms, np.uint64)
    buckets = sorted({term >> 32 - BUCKET_BITS for term in terms})
    found: set[int] = set()
    for block in range(blocks if terms else 0):
        ids = ",".join(str(posting_row(kind, block, bucket)) for bucket in buckets)
        rows = connection.execute(f"SELECT data FROM postings WHERE id IN ({ids})")
        entries = _entries(b"".join(data for (data,) in rows))
        places = entries[np.isin(entries >> 32, wanted)] >> 16 & _PLACES
        found.update((places + (block << BLOCK_BITS)).tolist())
    return found


def _entries(data: bytes) -> NDArray[np.uint64]:
    return np.frombuffer(data, np.uint64)
