"""`find` and `gs`, from a session to a record. Each imports its code when called, so neither pays for the other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coldstart_py.query.wishes import FindOptions, GsOptions
from coldstart_py.session import Session, consult

if TYPE_CHECKING:
    from coldstart_py.query.reader import Place
    from coldstart_py.records import FindResult, GsResult


def find(session: Session, options: FindOptions) -> FindResult:
    from coldstart_py.query.find import find

    def while_building(place: Place) -> FindResult:
        from coldstart_py.query.unindexed import find_unindexed

        return find_unindexed(place, options)

    return consult(session, lambda reader: find(reader, options), while_building)


def gs(session: Session, options: GsOptions) -> GsResult:
    from coldstart_py.query.gs import gs

    return consult(session, lambda reader: gs(reader, options))
