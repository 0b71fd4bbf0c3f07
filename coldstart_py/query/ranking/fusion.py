"""Gathers every channel's candidates, gives each its signals, and adds those up with the weights."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from coldstart_py.query.pasted.lead import Lead
from coldstart_py.query.ranking import candidates, text
from coldstart_py.query.ranking.meaning import Meaning
from coldstart_py.query.ranking.naming import Naming
from coldstart_py.query.ranking.past import Past
from coldstart_py.query.ranking.terms import Question
from coldstart_py.query.ranking.weights import WEIGHTS
from coldstart_py.store.format import RECODED
from coldstart_py.store.index import Index
from coldstart_py.store.profile import Profile
from coldstart_py.workspace import roles

POOL = 40  # files by words that get a close look at a time
_BY_MEANING = 8
_BY_HISTORY = 8
_LEADERS = 5
_ASKING_WORDS = {
    roles.TEST: "test tests spec specs fixture fixtures unittest",
    roles.DOC: "doc docs documentation documented readme guide changelog manual tutorial",
    roles.LOCALE: "translation translations translated locales",
    roles.EXAMPLE: "example examples sample samples demo demos playground benchmark benchmarks",
    roles.VENDORED: "vendored vendor",
    roles.GENERATED: "lockfile minified",
    roles.DATA: "yaml yml toml workflow workflows ci dockerfile makefile css stylesheet stylesheets",
}


class Scored(NamedTuple):
    id: int
    path: str
    signals: dict[str, float]
    profile: Profile
    lines: list[list[int]]  # of each term
    in_path: list[bool]  # for each term
    symbol_fits: dict[int, tuple[float, int]]
    closest_line: int  # of the passage that is closest in meaning; 0 for none
    leads: list[Lead]

    def score(self, weights: Mapping[str, float] = WEIGHTS) -> float:
        return sum(weights.get(signal, 0.0) * value for signal, value in self.signals.items())


class Fusion:
    def __init__(
        self, index: Index, question: Question, meaning: Meaning | None, leads: Sequence[Lead], tests: bool
    ) -> None:
        self._index, self._question, self._meaning = index, question, meaning
        self._catalog, self._naming, self._past = index.catalog, Naming(question), Past(index, question)
        self._leads: dict[int, list[Lead]] = {}
        for lead in leads:
            self._leads.setdefault(lead.file_id, []).append(lead)
        said = {term.word for term in question.terms}
        self._asked = {role for role, asking in _ASKING_WORDS.items() if said.intersection(asking.split())}
        self._level = {roles.SOURCE, roles.TEST} if tests else {roles.SOURCE}
        is_lowered = bytes(flags & ~RECODED not in self._level | self._asked for flags in range(256))
        self._lowered = self._catalog.flags.translate(is_lowered)

    def pools(
        self, allowed: Collection[int], weights: Mapping[str, float], by_words: bool = True
    ) -> Iterator[list[Scored]]:
        """Each pool in its order. A later one is looked at only for later pages, so pages never overlap."""
        catalog, left = self._catalog, allowed
        rough = candidates.by_words(self._question, len(catalog.paths)) if by_words else []
        first = True
        while True:
            ids = candidates.best(rough, left, POOL, catalog, self._lowered) if rough else []
            if self._meaning and (first or not by_words):
                count = _BY_MEANING if by_words else POOL
                ids += self._closest(self._meaning, left, count)
            if first:
                ids += [each for each in (*self._leads, *self._by_history(rough)) if each in allowed]
            if not ids:
                return
            yield self._ordered(self._look_closely(list(dict.fromkeys(ids))), weights)
            left, first = set(left).difference(ids), False

    def _closest(self, meaning: Meaning, ids: Collection[int], count: int) -> list[int]:
        agreements, lowered = meaning.agreements, self._lowered
        ranked = sorted(ids, key=agreements.__getitem__, reverse=True)
        floor = agreements[ranked[min(len(ranked), 8 * count) - 1]] if ranked else 0
        close = [file_id for file_id in ranked[: 64 * count] if agreements[file_id] >= floor]
        paths = self._catalog.paths
        return sorted(close, key=lambda i: (0.1 * lowered[i] - meaning.of_file(i), paths[i]))[:count]

    def _by_history(self, rough: Sequence[float]) -> list[int]:
        closest, found = self._past.closest, []
        for path in sorted(closest, key=lambda path: (-closest[path], path))[: 5 * _BY_HISTORY] if rough else ():
            if (file := self._index.file(path)) and not file.skipped and not self._lowered[file.id]:
                found.append(file.id)
        return found[:_BY_HISTORY]

    def _look_closely(self, ids: list[int]) -> list[Scored]:
        passages = self._meaning.of_passages(ids) if self._meaning else {}
        scored = []
        for file_id in ids:
            path, profile = self._catalog.paths[file_id], self._index.profile(file_id)
            signals, in_path = self._naming.of_path(path)
            lines, fits = text.term_lines(self._question, file_id, profile), self._naming.symbol_fits(profile)
            signals |= text.signals(self._question, profile, lines, in_path)
            signals |= self._naming.of_symbols(file_id, profile, fits)
            signals |= self._past.signals(path)
            signals["dependents"] = math.log1p(self._index.dependent_count(file_id)) / 5
            closest_line = 0
            if self._meaning and (cosines := passages.get(file_id)):
                signals["meaning"] = self._meaning.of_file(file_id)
                signals["symbol_meaning"], closest_line = cosines[0]
                signals["symbols_meaning"] = sum(cosine for cosine, _ in cosines[:3]) / 3
            if (role := self._catalog.role(file_id)) in self._asked:
                signals["asked_for"] = 1.0
            elif role not in self._level:
                signals[roles.NAMES[role]] = 1.0
            for lead in (leads := self._leads.get(file_id, [])):
                signals[lead.signal] = max(signals.get(lead.signal, 0.0), lead.strength)
            scored.append(Scored(file_id, path, signals, profile, lines, in_path, fits, closest_line, leads))
        return scored

    def _ordered(self, pool: list[Scored], weights: Mapping[str, float]) -> list[Scored]:
        """A file that the leading files use, or that uses them, is likelier to matter too."""
        scores = {each.id: each.score(weights) for each in pool}
        leaders = sorted(pool, key=lambda each: (-scores[each.id], each.path))[:_LEADERS]
        total = sum(odds := [math.exp(scores[each.id] - scores[leaders[0].id]) for each in leaders])
        by_id = {each.id: each.signals for each in pool}
        for leader, chance in zip(leaders, odds, strict=True):
            for signal, ids in (
                ("used_by_leader", self._index.dependencies(leader.id)),
                ("uses_leader", self._index.dependents(leader.id)),
            ):
                for file_id in by_id.keys() & ids:
                    by_id[file_id][signal] = by_id[file_id].get(signal, 0.0) + chance / total / math.log2(2 + len(ids))
        return sorted(pool, key=lambda each: (-round(each.score(weights), 6), each.path))
