"""The records of one file while it is being extracted. A language's rules may change them."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

    from coldstart_py.languages.scopes import Binding, Scope


def dotted(text: str) -> str:
    """`a::b<T>` and `a\\b` as `a.b`."""
    return ".".join(re.findall(r"[\w$]+", re.split(r"[<\[(]", text)[0]))


@dataclass(slots=True, eq=False)
class Declaration:
    name: str
    kind: str
    flags: int
    parent: "Declaration | None"  # the type, namespace or extension around it
    owner: str | None
    chain: str
    line: int
    start_line: int
    end_line: int
    signature: str
    header: str  # the text before the name
    node: "Node"
    local: bool  # inside a function, and so no symbol
    binding: "Binding | None" = None  # where a variable's value comes from
    scope: "Scope | None" = None
    key: str = ""
    path: str = ""  # of its file


class Import(NamedTuple):
    module: str  # as written, without quotes
    name: str = ""  # what is taken from the module; "" for the module itself
    alias: str = ""  # the name that it gets here; "" binds nothing
    flags: int = 0  # ALL for a wildcard, EXPORTED, EXPORT_ONLY, QUIET for no edge
    via: str = "import"
    text: str = ""  # of the whole `@import` node


class Note(NamedTuple):
    """A match of `@note.KIND`, which only the language's rules understand."""

    kind: str
    texts: dict[str, str]  # the first node of each other capture
    node: "Node"
    line: int
    chain: str
    inside: str


@dataclass(slots=True)
class Draft:
    path: str
    text: str
    namespace: str = ""
    declarations: list[Declaration] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    offers: list[str] = field(default_factory=list)
    published: dict[str, Any] = field(default_factory=dict)
    extra: Any = None
    dialect: str | None = None
    problems: list[str] = field(default_factory=list)
