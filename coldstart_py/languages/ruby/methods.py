"""Finds a method among a class's ancestors.

In Rails these are hundreds of modules. Files offer the names of their modules' methods, so that few need asking.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from coldstart_py.languages import outline as o
from coldstart_py.languages.draft import Draft
from coldstart_py.languages.ruby.constants import key_of
from coldstart_py.languages.ruby.loading import is_test
from coldstart_py.languages.values import Definition, Project


def _key(name: str) -> str:
    return f"ruby#{name}"


def publish(draft: Draft) -> None:
    for each in draft.declarations:
        if each.kind in ("method", "property") and (each.parent is None or each.parent.kind == "module"):
            draft.offers.append(_key(each.name))
            if each.parent is None:  # `def Other.name`
                draft.offers.append(key_of(o.qualify("", each.chain)))


def _places(project: Project, heir: Definition) -> tuple[Sequence[Any], list[int], dict[str, list[int]]]:
    """The ancestors, the ranks of the classes among them, and those of the modules that each file has a part of."""
    ancestors = project.lineage(heir)[0]
    classes, modules = [], defaultdict(list)
    for rank, (each, _, _) in enumerate(ancestors[1:], 1):
        if each.kind != "module":
            classes.append(rank)
            continue
        for path in project.remember(_parts, each) or ():
            modules[path].append(rank)
    return ancestors, classes, modules


def _parts(project: Project, module: Definition) -> set[str]:
    return {module.file.path, *project.offering(key_of(module.qualified))}


def holders(project: Project, heir: Definition, name: str) -> Iterator[tuple[int, Definition, bool]]:
    """The ancestors that may declare a name: the rank of each, and whether it extends the class and not its objects."""
    yield 0, heir, False
    ancestors, ranks, modules = project.remember(_places, heir) or ((), [], {})
    if modules and (paths := project.offering(_key(name))):
        ranks = sorted({*ranks, *[rank for path in modules.keys() & paths for rank in modules[path]]})
    for rank in ranks:
        yield rank, ancestors[rank][0], ancestors[rank][2]


def _answers(method: Definition, static: bool, extends_class: bool, is_mixed_in: bool) -> bool:
    if method.kind != "method":
        return method.kind == "property"
    if not method.flags & o.STATIC:
        return static == extends_class
    # A module keeps its own `def self.name`, but passes on what `class_methods` and `included` declare.
    return static and not extends_class and (not is_mixed_in or bool(method.flags & o.MIXIN))


def inherited(project: Project, heir: Definition, name: str, static: bool, start: int) -> Any:
    for rank, owner, extends_class in holders(project, heir, name):
        if rank and static and name == "new" and not start:
            return None  # whatever an ancestor makes of it, this constructs the class
        members = project.own_members(owner, name) if rank >= start else ()
        is_mixed_in = rank > 0 and owner.kind == "module"
        if members := [each for each in members if _answers(each, static, extends_class, is_mixed_in)]:
            file = min(members, key=lambda each: each.file is not owner.file and is_test(each.file.path)).file
            return tuple([each for each in members if each.file is file]), (), rank
    return None
