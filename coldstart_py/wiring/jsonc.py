"""Changing one value of a JSON text, which may hold comments and trailing commas, and leaving every other byte."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Path = Sequence[str | int]

_GAP = re.compile(r"(?>[ \t\r\n]+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?>[^"\\\n]|\\.)*+"|[-+.\w]+')
_DEEPEST = 100


class _Item(NamedTuple):
    key: str | int
    start: int  # of the key, or of an array's element
    node: "_Node"
    comma: int | None  # where the one after it stands


class _Node(NamedTuple):
    start: int
    end: int
    value: Any
    items: Sequence[_Item] = ()

    def item(self, key: str | int) -> _Item | None:
        """Of two with one key, the last counts, as in every client."""
        return next((item for item in reversed(self.items) if item.key == key), None)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _fault(text: str, at: int, wanted: str) -> ValueError:
    line = text.count("\n", 0, at) + 1
    return ValueError(f"line {line} is not valid JSON: expected {wanted}")


def _node(text: str, start: int, depth: int) -> _Node:
    if text.startswith(("{", "["), start):
        if depth > _DEEPEST:
            raise _fault(text, start, "less nesting")
        return _container(text, start, depth)
    scalar = _SCALAR.match(text, start)
    try:
        return _Node(start, scalar.end() if scalar else start, json.loads(scalar[0] if scalar else ""))
    except ValueError:
        raise _fault(text, start, "a value") from None


def _container(text: str, start: int, depth: int) -> _Node:
    closer = "}" if text[start] == "{" else "]"
    items: list[_Item] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if items and items[-1].comma is None:
            raise _fault(text, at, f"a comma or {closer}")
        key, value_at = _key(text, at) if closer == "}" else (len(items), at)
        node = _node(text, value_at, depth + 1)
        after = _skip(text, node.end)
        items.append(_Item(key, at, node, after if text.startswith(",", after) else None))
        at = after if items[-1].comma is None else _skip(text, after + 1)
    values = {item.key: item.node.value for item in items}
    return _Node(start, at + 1, values if closer == "}" else list(values.values()), items)


def _key(text: str, at: int) -> tuple[str, int]:
    """Also where its value starts."""
    if not text.startswith('"', at):
        raise _fault(text, at, "a key in double quotes")
    key = _node(text, at, 0)
    if not text.startswith(":", colon := _skip(text, key.end)):
        raise _fault(text, colon, "a colon")
    return key.value, _skip(text, colon + 1)


def _document(text: str) -> _Node | None:
    """None for a text of nothing but spaces and comments."""
    if (start := _skip(text, 0)) == len(text):
        return None
    if text[start] != "{":
        raise _fault(text, start, "an object")
    top = _node(text, start, 0)
    if (end := _skip(text, top.end)) < len(text):
        raise _fault(text, end, "the end of the file")
    return top


def load(text: str) -> dict[str, Any]:
    """Raises `ValueError`, as all here do, for a text that is not one object."""
    top = _document(text)
    return top.value if top else {}


def _along(top: _Node, path: Path) -> Iterator[_Item]:
    """The items on the path, as far as they exist."""
    for key in path:
        if (item := top.item(key)) is None:
            return
        yield item
        top = item.node


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _spelled(value: Any, indent: str, step: str | None) -> str:
    """On one line where `step` is None. Lists are short, and stay on one."""
    if not isinstance(value, dict) or step is None:
        return json.dumps(value, ensure_ascii=False)
    members = (f"{indent}{step}{json.dumps(key)}: {_spelled(each, indent + step, step)}" for key, each in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def put(text: str, path: Path, value: Any) -> str:
    """A new member goes first in its object, so that none of the user's lines needs a comma added."""
    top = _document(text)
    if top is None:
        return put(text + "\n" * (text[-1:] not in ("", "\n")) + "{}\n", path, value)
    is_one_line = bool(top.items) and "\n" not in text[top.start : top.end]
    step = None if is_one_line else (_indent_at(text, top.items[0].start) if top.items else "") or "  "
    found = list(_along(top, path))
    node = found[-1].node if found else top
    if len(found) == len(path):
        spelled = _spelled(value, _indent_at(text, found[-1].start), step)
        return text if node.value == value else text[: node.start] + spelled + text[node.end :]
    if not isinstance(node.value, dict):
        raise _fault(text, node.start, f'"{found[-1].key}" to be an object')
    for key in reversed(path[len(found) + 1 :]):
        value = {key: value}
    return _with_member(text, node, json.dumps(path[len(found)]), value, step)


def _with_member(text: str, node: _Node, key: str, value: Any, step: str | None) -> str:
    at, outer = node.start + 1, _indent_at(text, node.start)
    first = node.items[0].start if node.items else node.end - 1
    if step is None or (node.items and "\n" not in text[at:first]):
        return f"{text[:first]}{key}: {_spelled(value, '', None)}{', ' * bool(node.items)}{text[first:]}"
    indent = _indent_at(text, first) if node.items else outer + step
    member = f"\n{indent}{key}: {_spelled(value, indent, step)}"
    closing = "," if node.items else "" if "\n" in text[at:first] else f"\n{outer}"
    if comment := re.compile(r"[ \t]*//[^\n]*").match(text, at):
        at = comment.end()
    return text[:at] + member + closing + text[at:]


def drop(text: str, path: Path) -> str:
    """Objects and arrays that this empties go too. The result is empty if nothing but `{}` would be left."""
    top = _document(text)
    found = list(_along(top, path)) if top else []
    if top is None or len(found) < len(path):
        return text
    item, parent = found[-1], found[-2].node if len(found) > 1 else top
    start, end = item.start, item.node.end
    if item.comma is not None:
        text = text[: item.comma] + text[item.comma + 1 :]
    if own_line := re.search(r"\n[ \t]*\Z", text[:start]):
        line_above, rest = text[: own_line.start()].rpartition("\n")[2], text[end:].partition("\n")[0]
        if not ("//" in line_above and rest.strip()):  # or the rest would join a comment
            start = own_line.start()
    elif item.comma is not None and text.startswith(" ", end):
        end += 1
    removed = len(text) - len(text := text[:start] + text[end:]) + (item.comma is not None)
    if item.comma is None and len(parent.items) > 1 and (comma := parent.items[-2].comma) is not None:
        text = text[:comma] + text[comma + 1 :]
    if len(parent.items) > 1 or text[parent.start + 1 : parent.end - 1 - removed].strip():
        return text
    if len(path) > 1:
        return drop(text, path[:-1])
    return text if (text[: top.start] + text[top.end - removed :]).strip() else ""
