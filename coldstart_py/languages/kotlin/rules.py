"""Kotlin: Java's packages, with top-level and extension functions, companions and scope functions."""

import re
from collections.abc import Iterable

from coldstart_py.languages import outline as o
from coldstart_py.languages.draft import Import
from coldstart_py.languages.java.rules import Java
from coldstart_py.languages.rules import fixed, words

_ACCESSOR = re.compile(r"(?<=[\w?>)\"])(\n\s*)(?:(?:private|protected|internal) )?([gs]et\()(?=\w*\) *[={:])")


class Kotlin(Java):
    names = words("simple_identifier interpolated_identifier")
    supers = words("super super_expression")
    literals = fixed({
        "string_literal": "String", "character_literal": "Char", "boolean_literal": "Boolean",
        "integer_literal": "Int", "hex_literal": "Int", "long_literal": "Long", "real_literal": "Double",
    })  # fmt: skip
    untyped_words = words("dynamic")
    modifiers = fixed({"private": o.PRIVATE, "const": o.CONSTANT, "expect": o.PROTOTYPE})
    separate_calls = calls_variables = False
    has_extensions = lambda_receivers = loops_over_pairs = tolerant = True

    def imports(self, written: Import) -> Iterable[Import]:
        path = written.module.replace("`", "").replace(".Companion", "")
        if written.flags & o.ALL:
            yield written._replace(module=path)
        elif not written.text.partition("\n")[0].rstrip("; ").endswith("*"):
            module, _, name = path.rpartition(".")
            yield written._replace(module=module, name=name, alias=written.alias or name)


RULES = Kotlin()
