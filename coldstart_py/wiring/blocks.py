"""Adding a paragraph at the end of a text, and cutting one out, such that the second undoes the first."""


def appended(text: str, block: str) -> str:
    if not text:
        return block + "\n"
    return f"{text}\n{block}\n" if text.endswith("\n") else f"{text}\n\n{block}"


def cut(text: str, start: int, end: int) -> str:
    """The span holds whole lines, without the last one's line end."""
    before, after = text[:start], text[end:]
    if before.endswith("\n\n") and not after.removeprefix("\n").partition("\n")[0].strip():
        return before[:-2] + after
    return before + after.removeprefix("\n").removeprefix("" if before else "\n")
