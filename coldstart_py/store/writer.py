"""Changes to the index. The caller holds a transaction around them."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat

from coldstart_py.store import format as layout
from coldstart_py.store import postings
from coldstart_py.store.format import BLOCK_BITS, Change, File, to_bytes, to_text
from coldstart_py.store.index import Index
from coldstart_py.store.rows import FileRows, LinkRows, VectorRows, squeeze

_BLOCK = 1 << BLOCK_BITS


class Writer:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._sql, self._many = connection.execute, connection.executemany
        self.index = Index(connection)

    def set_meta(self, key: str, value: object) -> None:
        if self.index.meta(key) != value:
            self._sql("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, layout.pack(value)))

    # Files

    def restamp(self, stamps: Mapping[int, int]) -> None:
        self._many("UPDATE files SET stamp = ?2 WHERE id = ?1 AND stamp != ?2", stamps.items())

    def put_files(self, files: Sequence[FileRows], gone: Sequence[File], spellings: Mapping[int, str]) -> list[int]:
        """Add, replace and remove files. `spellings` has the text of the files' terms. Returns the ids written."""
        terms = dict.fromkeys((file.id for file in gone), b"")
        emptied, count = list(terms), self.index.meta("files", 0)
        for file in gone:
            count -= self._withdraw(file)
            self._sql("DELETE FROM files WHERE id = ?", (file.id,))
        written = []
        for rows in files:
            old = self.index.file(rows.path)
            count += (not rows.skipped) - (self._withdraw(old) if old else 0)
            file_id = old.id if old else self._new_id(emptied)
            self._insert(file_id, rows)
            terms[file_id] = rows.postings
            written.append(file_id)
            if old and rows.skipped:
                emptied.append(file_id)
        self._unlink(emptied)
        self._many("INSERT INTO free_ids VALUES (?)", [(file.id,) for file in gone])
        new_terms = postings.replace(self._connection, layout.TERMS, terms)
        self._learn(filter(None, map(spellings.get, new_terms)))
        for block in sorted({file_id >> BLOCK_BITS for file_id in terms}):
            self._write_catalog(block)
        self.set_meta("files", count)
        return written

    def _new_id(self, just_freed: list[int]) -> int:
        if found := self._sql("SELECT id FROM free_ids ORDER BY id LIMIT 1").fetchone():
            self._sql("DELETE FROM free_ids WHERE id = ?", found)
            return int(found[0])
        highest = self._sql("SELECT coalesce(max(id), -1) FROM files").fetchone()[0]
        return int(max(highest, max(just_freed, default=-1))) + 1

    def _withdraw(self, file: File) -> int:
        """Take back a file's offers. Returns 1 if it counted as indexed."""
        if file.skipped:
            return 0
        offers = [(to_bytes(key), file.id) for key in self.index.interface(file.id)[1]]
        self._many("DELETE FROM offers WHERE key = ? AND id = ?", offers)
        return 1

    def _insert(self, file_id: int, rows: FileRows) -> None:
        path = to_bytes(rows.path)
        values = (rows.language, rows.flags, rows.skipped, rows.digest, rows.stamp, rows.unfinished)
        self._sql(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (file_id, path, layout.name_key(rows.path), *values),
        )
        if rows.skipped:
            return
        records = {"cards": rows.card, "profiles": rows.profile, "outlines": rows.outline, "sites": rows.sites}
        for table, data in records.items():
            self._sql(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", (file_id, data))
        self._many("INSERT INTO offers VALUES (?, ?)", zip(rows.offers, repeat(file_id)))
        self._many("INSERT OR IGNORE INTO pending VALUES (?, ?)", [(layout.LINK, file_id), (layout.EMBED, file_id)])

    def _unlink(self, ids: list[int]) -> None:
        """Drop all that was derived from files that have no text any more."""
        each = [(file_id,) for file_id in ids]
        for table in layout.PER_FILE_TABLES:
            self._many(f"DELETE FROM {table} WHERE id = ?", each)
        self._many("DELETE FROM edges WHERE source = ?1 OR target = ?1", each)
        self._many(f"DELETE FROM pending WHERE work IN ({layout.LINK}, {layout.EMBED}) AND id = ?", each)
        for kind in (layout.LOOSE_CALLS, layout.READS):
            postings.replace(self._connection, kind, dict.fromkeys(ids, b""))

    def _learn(self, terms: Iterable[str]) -> None:
        alike: dict[tuple[int, int], list[str]] = defaultdict(list)
        for term in terms:
            kind, word = (layout.NAMES, term[1:]) if term[0] == "=" else (layout.WORDS, term)
            alike[kind, len(word)].append(word)
        entries: dict[int, set[bytes]] = defaultdict(set)
        for shape, listed in alike.items():
            entries[layout.vocabulary_row(*shape)].update(to_bytes("\n".join(listed)).split(b"\n"))
        for row, words in entries.items():
            found = self._sql("SELECT data FROM vocabulary WHERE id = ?", (row,)).fetchone()
            known = found[0].split(b"\n") if found else []
            if new := words.difference(known):
                self._sql("INSERT OR REPLACE INTO vocabulary VALUES (?, ?)", (row, b"\n".join([*known, *new])))

    def _write_catalog(self, block: int) -> None:
        paths, flags, languages = [b""] * _BLOCK, bytearray(_BLOCK), ["-"] * _BLOCK
        query = "SELECT id - ?1, path, flags, language FROM files WHERE id >= ?1 AND id < ?1 + ?2 AND skipped IS NULL"
        for place, *values in self._sql(query, (block * _BLOCK, _BLOCK)):
            paths[place], flags[place], languages[place] = values
        data = layout.pack((to_text(b"\0".join(paths)), bytes(flags), " ".join(languages)))
        self._sql(
            "INSERT INTO catalog VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET data = ?2 WHERE data != ?2",
            (block, data),
        )

    # Work that files wait for

    def waiting(self, work: int) -> list[int]:
        query = "SELECT id FROM pending JOIN files USING (id) WHERE work = ? ORDER BY path"
        return [file_id for (file_id,) in self._sql(query, (work,))]

    def relink_readers_of(self, reads: Collection[int]) -> None:
        blocks = self._sql("SELECT count(*) FROM catalog").fetchone()[0]
        readers = postings.holders(self._connection, layout.READS, reads, blocks)
        self._many(f"INSERT OR IGNORE INTO pending VALUES ({layout.LINK}, ?)", [(each,) for each in readers])

    def has_links(self) -> bool:
        return self._sql("SELECT 1 FROM outgoing LIMIT 1").fetchone() is not None

    def put_links(self, files: Sequence[LinkRows]) -> None:
        ids = [(rows.id,) for rows in files]
        self._many("DELETE FROM edges WHERE source = ?", ids)
        self._many("INSERT INTO edges VALUES (?, ?, ?, ?)", sorted(edge for rows in files for edge in rows.edges))
        self._many("INSERT OR REPLACE INTO outgoing VALUES (?, ?)", [(rows.id, rows.outgoing) for rows in files])
        postings.replace(self._connection, layout.LOOSE_CALLS, {rows.id: rows.loose_calls for rows in files})
        postings.replace(self._connection, layout.READS, {rows.id: rows.reads for rows in files})
        self._many(f"DELETE FROM pending WHERE work = {layout.LINK} AND id = ?", ids)

    def use_model(self, name: str) -> None:
        """Vectors of two models can't be compared, so a new one starts them all afresh."""
        if self.index.meta("model") != name:
            self._sql("DELETE FROM vectors")
            self._sql("DELETE FROM sketches")
            self._sql(f"INSERT OR IGNORE INTO pending SELECT {layout.EMBED}, id FROM cards")
            self.set_meta("model", name)

    def put_vectors(self, files: Iterable[VectorRows]) -> None:
        """Store those whose file is still the one that was embedded."""
        blocks: dict[int, bytearray] = {}
        for rows in files:
            if not self._sql("SELECT 1 FROM files WHERE id = ? AND digest = ?", (rows.id, rows.digest)).fetchone():
                continue
            width, (block, place) = len(rows.sketch), divmod(rows.id, _BLOCK)
            if block not in blocks:
                found = self._sql("SELECT data FROM sketches WHERE id = ?", (block,)).fetchone()
                blocks[block] = bytearray(found[0] if found else width * _BLOCK)
            blocks[block][place * width : (place + 1) * width] = rows.sketch
            self._sql("INSERT OR REPLACE INTO vectors VALUES (?, ?)", (rows.id, rows.vectors))
            self._sql(f"DELETE FROM pending WHERE work = {layout.EMBED} AND id = ?", (rows.id,))
        self._many("INSERT OR REPLACE INTO sketches VALUES (?, ?)", blocks.items())

    # History

    def put_history(self, log: object, changes: Sequence[Change], terms: Sequence[Collection[int]]) -> None:
        """Replace it whole, since a new commit makes every other one older. `terms` are those of each subject."""
        by_path: dict[str, array[int]] = {}
        by_term: dict[int, array[int]] = {}
        for age, change in enumerate(changes):
            for path in change.paths:
                by_path.setdefault(path, array("H")).append(age)
            for term in terms[age]:
                by_term.setdefault(term, array("H")).append(age)
        tables: dict[str, Sequence[tuple[object, bytes]]] = {
            "log": [(0, squeeze(log))],
            "changes": [(age, layout.pack(change)) for age, change in enumerate(changes)],
            "changes_by_path": sorted((to_bytes(path), ages.tobytes()) for path, ages in by_path.items()),
            "changes_by_term": sorted((term, ages.tobytes()) for term, ages in by_term.items()),
        }
        for table, rows in tables.items():
            self._sql(f"DELETE FROM {table}")
            self._many(f"INSERT INTO {table} VALUES (?, ?)", rows)
        self.set_meta("changes", len(changes))
