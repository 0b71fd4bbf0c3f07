"""The first stage: from the postings and the files' vectors, the few dozen files worth a close look."""

from collections.abc import Iterable, Sequence
from heapq import nlargest

from coldstart_py.query.ranking.terms import Question
from coldstart_py.store.index import Catalog, Postings

_LOWERED = 0.6  # the factor for a file whose role ranks below source


def by_words(question: Question, size: int) -> list[float]:
    """A rough score for each file id; zero for a file with none of the words."""
    scores = [0.0] * size

    def add(postings: Sequence[Postings], factor: float) -> None:
        for first_id, places, weights in postings:
            for place, weight in zip(places, weights, strict=True):
                scores[first_id + place] += factor * weight

    for term in question.terms:
        add(term.postings, term.share)
        for file_id in term.found:
            scores[file_id] += 150 * term.share
        for variant in term.longer + term.related:
            if sum(len(block.places) for block in variant.postings) < 200:
                add(variant.postings, 0.15 * variant.closeness * term.share)
    for term in question.identifiers:
        add(term.postings, 0.4 * term.share)
    for name in question.names:
        for file_id, strength in name.declarers.items():
            scores[file_id] += 30 * name.share * strength / len(name.declarers) ** 0.5
    return scores


def best(scores: Sequence[float], ids: Iterable[int], count: int, catalog: Catalog, lowered: bytes) -> list[int]:
    """`lowered` is not zero for the files of a role that ranks below source. Ties go by path, never by id."""
    weighed = {i: score * _LOWERED if lowered[i] else score for i in ids if (score := scores[i])}
    floor = min(nlargest(count, weighed.values()), default=0.0)
    top = [file_id for file_id, score in weighed.items() if score >= floor]
    return sorted(top, key=lambda file_id: (-weighed[file_id], catalog.paths[file_id]))[:count]
