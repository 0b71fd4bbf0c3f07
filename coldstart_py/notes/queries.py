"""Recording each query with its top files, for users who have turned that on."""

from collections.abc import Sequence

from coldstart_py.errors import ColdstartError
from coldstart_py.notes import folder
from coldstart_py.notes import format as layout

_TOP = 5
_LONGEST = 2000


def record(root: str, command: str, query: str, paths: Sequence[str], notices: list[str]) -> None:
    """A query is answered whether or not it can be recorded."""
    text = f"{command} {query[:_LONGEST]}\n\n" + "".join(f"- {path}\n" for path in paths[:_TOP])
    try:
        folder.write(root, layout.new(text)._replace(thread="queries", is_query=True))
    except ColdstartError as error:
        notices.append(f"this query was not recorded: {error}")
