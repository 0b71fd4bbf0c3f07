"""What a pasted thing says of one file."""

from typing import NamedTuple


class Lead(NamedTuple):
    file_id: int
    signal: str  # its name in the table of weights
    strength: float
    why: str = ""
    lines: tuple[int, ...] = ()
