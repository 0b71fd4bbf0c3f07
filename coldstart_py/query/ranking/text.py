"""The signals of a file's text: how often the terms occur, and how close together."""

import math
from collections.abc import Sequence

from coldstart_py.query.ranking.terms import Question, Variant
from coldstart_py.store.profile import PREAMBLE, Profile

_TYPICAL_LENGTH = 1500  # terms
_MOST_LINES = 400


def term_lines(question: Question, file_id: int, profile: Profile) -> list[list[int]]:
    """The lines of each of the question's terms."""
    return [term.found.get(file_id) or profile.lines.of(term.id)[:_MOST_LINES] for term in question.terms]


def signals(question: Question, profile: Profile, lines: list[list[int]], in_path: Sequence[bool]) -> dict[str, float]:
    kinds, length = profile.line_kinds, len(profile.lines)
    damping = 1.5 * (0.4 + 0.6 * length / _TYPICAL_LENGTH)
    text = density = coverage = longer = related = 0.0
    windows: dict[int, float] = {}
    best_lines: dict[int, float] = {}
    for term, numbers, named in zip(question.terms, lines, in_path, strict=True):
        share, count = term.share, len(numbers)
        if numbers or named:
            coverage += share
        elif term.longer:
            longer += share * _best_variant(term.longer, profile)
        if term.related:
            related += share * _best_variant(term.related, profile) * (0.3 if numbers else 1.0)
        text += term.weight * count / (count + damping)
        density += share * count / (count + 0.5 + length / 150)
        halves: dict[int, int] = {}  # a window is 32 lines, and overlaps the next by half
        for number in numbers:
            if kinds[number] != PREAMBLE:
                best_lines[number] = best_lines.get(number, 0.0) + share
                halves[number >> 4] = halves.get(number >> 4, 0) + 1
        for window in {*halves, *[half - 1 for half in halves]}:
            times = halves.get(window, 0) + halves.get(window + 1, 0)
            windows[window] = windows.get(window, 0.0) + share * times / (times + 1.2)
    return {
        # In absolute weight, so that text counts for more in a long query; up to a point.
        "text": text / max(8.0, sum(term.weight for term in question.terms) / 3),
        "density": density,
        "coverage": coverage,
        "window": max(windows.values(), default=0.0),
        "line": max(best_lines.values(), default=0.0),
        "longer_words": longer,
        "related_words": math.sqrt(related),
        "length": math.log1p(length) / 8,
        **_wholes(question, profile, lines),
    }


def _best_variant(variants: Sequence[Variant], profile: Profile) -> float:
    counts = ((variant.closeness, profile.lines.count(variant.id)) for variant in variants)
    return max((closeness * count / (count + 1) for closeness, count in counts), default=0.0)


def _wholes(question: Question, profile: Profile, lines: list[list[int]]) -> dict[str, float]:
    side_by_side = joined = 0.0
    for first, second, as_one in question.pairs:
        share = (question.terms[first].share + question.terms[second].share) / 2
        if lines[first] and lines[second]:
            count = len(set(lines[first]).intersection(lines[second]))
            side_by_side += share * count / (count + 1.5)
        count = profile.lines.count(as_one)
        joined += share * count / (count + 1.5)
    used = ((term.share, profile.lines.count(term.id)) for term in question.identifiers)
    return {
        "pairs": math.sqrt(side_by_side),
        "joined_pairs": math.sqrt(joined),
        "identifiers": math.sqrt(sum(share * count / (count + 1) for share, count in used)),
    }
