"""The terms of whole texts, by the rules of `words.Splitter`, and how the vocabulary spells them."""

import sys
from functools import lru_cache

from coldstart_py import words
from coldstart_py.expansion import Expander, ascii_parts

_LONGEST_LISTED_WORD = 16  # longer ones are whole identifiers, whose parts are listed anyway
_REMEMBERED = 1 << 16


class Terms:
    def __init__(self) -> None:
        self._splitter = words.Splitter()
        self._spellings: dict[int, str] = {}
        self._of_part = lru_cache(_REMEMBERED)(self._stemmed)
        self.name_id = lru_cache(_REMEMBERED)(self._name_id)
        self.of = Expander(self._of_identifier).of

    def take_spellings(self) -> dict[int, str]:
        """Those of the terms that were first met since the last call."""
        taken, self._spellings = self._spellings, {}
        return taken

    def _of_identifier(self, identifier: bytes) -> bytes:
        if len(identifier) > words.LONGEST_IDENTIFIER or not identifier.isascii():
            return b"".join(map(self._packed, self._splitter.terms(identifier.decode(errors="ignore"))))
        parts = ascii_parts(identifier)
        terms = b"".join(map(self._of_part, parts))
        return terms + self._stemmed(identifier.replace(b"_", b"")) if len(parts) > 1 else terms

    def _stemmed(self, word: bytes) -> bytes:
        return self._packed(self._splitter.stem(word.decode().lower())) if len(word) <= words.LONGEST else b""

    def _packed(self, term: str) -> bytes:
        number = words.term_id(term)
        if len(term) <= _LONGEST_LISTED_WORD and term.isalpha():
            self._spellings[number] = term
        return number.to_bytes(4, sys.byteorder)

    def _name_id(self, name: str) -> int:
        term = words.name_term(name)
        self._spellings[number := words.term_id(term)] = term
        return number
