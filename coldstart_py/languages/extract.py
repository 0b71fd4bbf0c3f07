"""From one file's path and text to its facts."""

import logging

from coldstart_py.languages import grammars
from coldstart_py.languages.assembly import Assembly
from coldstart_py.languages.draft import Draft
from coldstart_py.languages.facts import Facts, Symbol
from coldstart_py.languages.matches import Matches
from coldstart_py.languages.outline import Outline, Table, global_key, pack
from coldstart_py.languages.rules import rules_for
from coldstart_py.languages.table import ROWS, family_of, language_of, settings_reader

LONG_ERROR = 4  # lines
log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())


def extract(path: str, text: str, seconds: float = 5.0) -> Facts:
    """Never raises: what goes wrong is in `problems`."""
    language = language_of(path)
    try:
        return extract_or_raise(path, text, seconds)
    except grammars.OutOfTimeError:
        return Facts(language, [], [], [f"parsing took more than {seconds:g} s"], True, [], b"", b"")
    except Exception as error:
        log.exception("extracting %r", path)
        return Facts(language, [], [], [f"its symbols could not be read ({type(error).__name__})"], False, [], b"", b"")


def extract_or_raise(path: str, text: str, seconds: float = 5.0) -> Facts:
    language = language_of(path)
    draft = Draft(path, text)
    if reader := settings_reader(path):
        rules_for(reader).settings(draft)
    draft.dialect = rules_for(language).dialect(text)
    assembly = _assemble(draft, draft.dialect or language, seconds) if language in ROWS else None
    if assembly is None:
        rules = rules_for(language)
        symbols = rules.scan(path, text) or []
        rules.finish(draft)
        return _facts(draft, language, symbols, [], {}, b"")
    comments = assembly.matches.comments()
    sites = assembly.sites()
    assembly.release()
    has_sites = sites.calls or sites.uses or sites.bases or sites.imports or sites.methods or sites.extra is not None
    return _facts(draft, language, assembly.symbols, comments, assembly.table, pack(sites) if has_sites else b"")


def _assemble(draft: Draft, language: str, seconds: float) -> Assembly | None:
    rules = rules_for(language)
    grammar = rules.grammar(language, draft.path, draft.text)
    compiled = grammars.compiled(grammar, tuple(rules.queries(ROWS[language][1], grammar))) if grammar else None
    if compiled is None:
        return None
    is_late = grammars.time_limit(seconds)
    source, imports = rules.leading_imports(rules.source(draft.path, draft.text))
    data = source.encode("utf-8", "replace")
    root = grammars.parse(compiled.language, data, is_late).root_node
    if line := grammars.first_error(root, LONG_ERROR if rules.tolerant else 1):
        draft.problems.append(f"syntax errors near line {line}")
    matches = Matches(compiled, root, data, is_late)
    if is_late():
        raise grammars.OutOfTimeError
    assembly = Assembly(draft, rules, family_of(language), compiled.language, matches)
    assembly.run(imports)
    if rules.namespaces and draft.namespace:
        draft.offers.append(global_key(family_of(language), draft.namespace, ""))
    return assembly


def _facts(
    draft: Draft, language: str, symbols: list[Symbol], comments: list[tuple[int, int]], table: Table, sites: bytes
) -> Facts:
    has_outline = table or draft.published or draft.namespace or sites
    outline = pack(Outline(draft.dialect or language, draft.namespace, table, draft.published)) if has_outline else b""
    return Facts(language, symbols, comments, draft.problems, False, sorted(set(draft.offers)), outline, sites)
