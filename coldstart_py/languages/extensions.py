"""Members that `@extension` blocks add to the types of libraries, for rules with `extends_libraries`."""

from collections.abc import Mapping

from coldstart_py.languages import outline as o
from coldstart_py.languages.draft import Draft
from coldstart_py.languages.values import LIBRARY, OBJECT, Definition, File, Project, Value, found, library


def publish(draft: Draft, family: str) -> None:
    for each in draft.declarations:
        if each.kind == "extension":
            each.key = each.name  # so that a base knows what implements it
        elif each.key and each.parent is not None and each.parent.kind == "extension":
            draft.offers.append(f"{family} adds {each.name}")
            chains = draft.published.setdefault("adds " + each.name, [])
            if each.chain not in chains:
                chains.append(each.chain)


def _added(project: Project, family: str, name: str) -> list[Definition]:
    """Every member of this name that is added to a type from outside the root."""
    return [
        definition
        for path in project.offering(f"{family} adds {name}")
        if (file := project.file(path)) is not None
        for chain in project.published(path, "adds " + name)
        if project.type_at(file, chain) is None
        for definition in project.entries(file, chain, name)
    ]


def member(project: Project, file: File, receiver: Value, name: str, supertypes: Mapping[str, frozenset[str]]) -> Value:
    """The added member that a receiver has; None if it may have one; else the receiver itself."""
    if not project.offering(f"{file.family} adds {name}"):
        return receiver
    added = [
        each
        for each in project.remember(_added, file.family, name) or ()
        if (each.file is file or not each.flags & o.PRIVATE)
    ]
    if receiver[0] == LIBRARY:
        types = {receiver[1], *supertypes.get(receiver[1], ())}
        if fitting := [each for each in added if o.bare_name(each.chain) in types]:
            return found(fitting)
        # A library's member is known by its own name, which says nothing of its type.
        if added and (not receiver[1][:1].isupper() or "_" in receiver[1] or receiver[1].isupper()):
            return None
    is_blanket = any(len(o.bare_name(each.chain)) == 1 for each in added)  # `impl<T> Trait for T`
    return None if is_blanket else receiver


def implicit(project: Project, file: File, chain: str, name: str, want: int) -> Value:
    """A bare name that no scope declares, which may be a member that `self` has from such a block."""
    if not o.is_namespace(chain) and project.offering(f"{file.family} adds {name}"):
        owner = project.type_at(file, chain)
        receiver = (OBJECT, owner, ()) if owner else library(o.bare_name(chain))
        return project.member(file, receiver, name, want & o.WANT)
    return library(name)
