"""Notes as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coldstart_py.render.style import Style, safe

if TYPE_CHECKING:
    from coldstart_py.records import NoteRecord

_SHOWN = 3
_WIDTH = 200


def note_lines(notes: list[NoteRecord], style: Style) -> list[str]:
    """The notes on a file, as they stand below its name in another answer."""
    lines = []
    for note in notes[:_SHOWN]:
        text = " ".join(note["text"].split())
        label = style.dim("note (stale):" if note["stale"] else "note:")
        lines.append(f"  {label} {safe(text[:_WIDTH])}{'…' * (len(text) > _WIDTH)}")
    if len(notes) > _SHOWN:
        lines.append(style.dim(f"  +{len(notes) - _SHOWN} more notes (`coldstart notes list`)"))
    return lines
