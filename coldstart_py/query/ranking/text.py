"""The signals of a file's text: how often the terms occur, in what kind of line, and how close together."""

import math
from collections.abc import Sequence

from coldstart_py.query.ranking.terms import Question, Variant
from coldstart_py.store.profile import COMMENT, PREAMBLE, Profile

_TYPICAL_LENGTH = 1500  # terms
_MOST_LINES = 400


def term_lines(question: Question, file_id: int, profile: Profile) -> list[list[int]]:
    """The lines of each of the question's terms."""
    return [term.found.get(file_id) or profile.lines.of(term.id)[:_MOST_LINES] for term in question.terms]


def signals(question: Question, profile: Profile, lines: list[list[int]], in_path: Sequence[bool]) -> dict[str, float]:
    kinds, length = profile.line_kinds, len(profile.lines)
    damping = 1.5 * (0.4 + 0.6 * length / _TYPICAL_LENGTH)
    text = comments = coverage = density = longer = related = 0.0
    windows: dict[int, float] = {}
    blocks: dict[int, float] = {}
    best_lines: dict[int, float] = {}
    for term, numbers, named in zip(question.terms, lines, in_path, strict=True):
        share = term.share
        if numbers or named:
            coverage += share
        else:
            longer += share * _best_variant(term.longer, profile)
        if term.related:
            related += share * _best_variant(term.related, profile) * (0.3 if numbers else 1.0)
        if not numbers:
            continue
        of_kind = bytes([kinds[number] for number in numbers if number < len(kinds)])
        commented, count = of_kind.count(COMMENT), len(numbers)
        if PREAMBLE in of_kind:
            numbers = [number for number, kind in zip(numbers, of_kind, strict=False) if kind != PREAMBLE]
            count = len(numbers)
        text += share * (count - commented) / (count - commented + damping)
        comments += share * commented / (commented + damping / 2)
        density += share * math.log1p(count)
        # Windows of 32 lines, each overlapping the next by half; and the same of 8 lines.
        counts: dict[int, int] = {}
        for number in numbers:
            best_lines[number] = best_lines.get(number, 0.0) + share
            counts[number >> 4] = counts.get(number >> 4, 0) + 1
        for window in {*counts, *(half - 1 for half in counts)}:
            times = counts.get(window, 0) + counts.get(window + 1, 0)
            windows[window] = windows.get(window, 0.0) + share * times / (times + 1.2)
        halves = {number >> 2 for number in numbers}
        for block in halves.union([half - 1 for half in halves]):
            blocks[block] = blocks.get(block, 0.0) + share
    return {
        "text": text,
        "comments": comments,
        "coverage": coverage,
        "frequency": density / 3,
        "window": max(windows.values(), default=0.0),
        "nearness": max(blocks.values(), default=0.0),
        "line": max(best_lines.values(), default=0.0),
        "longer_words": longer,
        "related_words": related,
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
    return {"pairs": side_by_side, "joined_pairs": joined, "identifiers": sum(share * n / (n + 1) for share, n in used)}
