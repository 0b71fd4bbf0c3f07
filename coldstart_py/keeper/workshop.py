"""The jobs of a patch. Each takes plain values and gives rows, so it can run in the keeper or in a worker."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from coldstart_py.embeddings import backends
from coldstart_py.embeddings.passages import passages
from coldstart_py.graph.linker import Linker
from coldstart_py.keeper.profiling import Profiler
from coldstart_py.languages.extract import extract
from coldstart_py.languages.facts import Facts
from coldstart_py.languages.table import family_of, is_code
from coldstart_py.store import rows
from coldstart_py.store.format import File, database_file
from coldstart_py.store.index import Index, connect_read_only
from coldstart_py.workspace import text
from coldstart_py.workspace.roles import role_of
from coldstart_py.workspace.settings import UserSettings


class Site(NamedTuple):
    """All that a worker has to be told."""

    root: str
    folder: str
    max_file_size: int
    user: UserSettings
    parse_seconds: float = 5.0


class Reading(NamedTuple):
    path: str
    stamp: int | None  # None if the file is gone
    changed: rows.FileRows | None = None
    spellings: dict[int, str] | None = None
    vectors: rows.Vectors | None = None


class Lexicon:
    """What reading has learnt of words. It can serve one patch after another, as long as each of them is committed."""

    def __init__(self, user: UserSettings) -> None:
        self.user = user
        self.profiler = Profiler()

    @cached_property
    def backend(self) -> backends.Backend:
        return backends.open_backend(self.user)


class Workshop:
    """Lives for one patch, since what it remembers holds only while the index stands still."""

    def __init__(self, site: Site, index: Index | None = None, lexicon: Lexicon | None = None) -> None:
        self._site, self._given, self._lent = site, index, lexicon
        self._id_of = cache(self._look_up)

    @cached_property
    def _index(self) -> Index:
        return self._given or Index(connect_read_only(database_file(self._site.folder)))

    def _look_up(self, path: str) -> int | None:
        file = self._index.file(path)
        return file.id if file and not file.skipped else None

    @cached_property
    def _lexicon(self) -> Lexicon:
        self.__dict__.pop("_linker", None)
        return self._lent or Lexicon(self._site.user)

    @cached_property
    def _linker(self) -> Linker:
        self.__dict__.pop("_lexicon", None)  # all reading is done, and its memory is better used here
        return Linker(self._index)

    def read(self, files: Sequence[tuple[str, int | None]]) -> list[Reading]:
        """For each path, and the digest that the index has for it."""
        return self._read(files, embed=False)

    def read_and_embed(self, files: Sequence[tuple[str, int | None]]) -> list[Reading]:
        """For a model that is quick enough, since a file's text and symbols are at hand only now."""
        return self._read(files, embed=True)

    def _read(self, files: Sequence[tuple[str, int | None]], embed: bool) -> list[Reading]:
        readings, changed = {}, {}
        for path, known in files:
            content = text.read(self._site.root, path, self._site.max_file_size)
            if content is None or content.digest == known:
                readings[path] = Reading(path, content.stamp if content else None)
            elif content.skipped:
                skipped = rows.FileRows(path, content.digest, content.stamp, content.skipped)
                readings[path] = Reading(path, content.stamp, skipped)
            else:
                changed[path] = content
        # One step for all the files, then the next, so that each step's tables stay in the processor's cache.
        facts = {path: extract(path, content.text, self._site.parse_seconds) for path, content in changed.items()}
        shapes = {}
        for path, content in changed.items():
            readings[path], shapes[path] = self._profiled(path, content, facts[path])
        for path, content in changed.items() if embed else ():
            vectors = self._vectors(passages(path, content.text, facts[path].symbols, *shapes[path]))
            readings[path] = readings[path]._replace(vectors=vectors)
        return [readings[path] for path, _ in files]

    def _profiled(self, path: str, content: text.Content, facts: Facts) -> tuple[Reading, tuple[bytes, int]]:
        """Also the kinds of the file's lines, and its role."""
        role = role_of(path, content.text, is_code(facts.language))
        profile, postings = self._lexicon.profiler.profile(path, content.text, facts, role)
        spellings, self._lexicon.profiler.spellings = self._lexicon.profiler.spellings, {}
        changed = rows.file_rows(path, content, facts, role, profile, postings)
        return Reading(path, content.stamp, changed, spellings), (profile.line_kinds, role)

    def _vectors(self, parts: list[tuple[int, str]]) -> rows.Vectors:
        return rows.vectors(self._lexicon.backend.signs([each for _, each in parts]), [line for line, _ in parts])

    def link(self, ids: Sequence[int]) -> list[rows.LinkRows]:
        with self._index.still():  # or each of its many small look-ups would take SQLite's locks anew
            return [self._link(self._index.file_by_id(file_id)) for file_id in ids]

    def _link(self, file: File) -> rows.LinkRows:
        index = self._index
        links = self._linker.link(file.path, index.interface(file.id)[0], index.sites(file.id))
        symbols = index.card(file.id).symbols if links.references or links.loose else []
        return rows.link_rows(file, family_of(file.language), symbols, links, self._id_of)

    def embed(self, ids: Sequence[int]) -> list[rows.VectorRows]:
        """Leaves out a file that has changed since it was indexed: the patch that follows asks for it again."""
        embedded = []
        for file_id in ids:
            with self._index.still():
                for file in self._index.files_with_ids([file_id]):
                    content = text.read(self._site.root, file.path, self._site.max_file_size)
                    if content and content.digest == file.digest and not file.skipped:
                        symbols, kinds = self._index.card(file_id).symbols, self._index.profile(file_id).line_kinds
                        embedded.append((file, passages(file.path, content.text, symbols, kinds, file.role)))
        return [rows.VectorRows(file.id, file.digest, *self._vectors(parts)) for file, parts in embedded]

    def prepare(self, models: Sequence[str]) -> list[None]:
        from coldstart_py.embeddings.prepare import prepare

        for model in models:
            prepare(model)
        return []
