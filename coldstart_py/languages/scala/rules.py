"""Scala: symbols only."""

from coldstart_py.languages.rules import Rules, words


class Scala(Rules):
    constructors = words("this")
    tolerant = True


RULES = Scala()
