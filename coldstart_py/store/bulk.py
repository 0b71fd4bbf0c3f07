"""Inserting many small rows."""

import sqlite3
from collections.abc import Sequence
from itertools import chain

_ROWS_AT_ONCE = 200  # an old SQLite takes 999 values


def add_rows(connection: sqlite3.Connection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Many to a statement, since each statement costs more than a small row, and gives up the interpreter."""
    marks = f"({','.join('?' * len(rows[0]))})" if rows else ""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        connection.execute(f"INSERT INTO {table} VALUES {','.join([marks] * len(some))}", [*chain(*some)])
