"""Writes the types that JSDoc comments give a function into its head, where the query finds them."""

import re

_COMMENT = re.compile(r"/\*[\s\S]*?(?:\*/|\Z)")
_HEAD = re.compile(
    r"\s*(?!(?:if|for|while|switch|catch)\b)[\w$ .=:*#]{0,120}\((?P<parameters>[\w$\s,=]{0,400})\)(?= *(?:\{|=>))"
)
_TYPE = r"\{[?!]?((?:import\(['\"][^'\"\n]+['\"]\)\.)?[\w.]+(?:\[\]|<[\w., ]+>)?)(?: ?\| ?(?:null|undefined)|=)?\}"
_PARAMETER = re.compile(rf"@param +{_TYPE} +\[?([\w$]+)(?![\w$.])")
_RESULT = re.compile(rf"@returns? +{_TYPE}")


def _is_in_sight(written: str, names: set[str]) -> bool:
    """A type that the code never names may be ours all the same, and must not pass for a library's."""
    capitalised = set(re.findall(r"\b[A-Z]\w*", written)) - {"Array", "Promise", "Map", "Set", "Object", "Function"}
    return written.startswith("import(") or bool(capitalised & names)


def _annotated(head: re.Match[str], comment: str, names: set[str]) -> str:
    types = {name: written for written, name in _PARAMETER.findall(comment) if _is_in_sight(written, names)}
    parameters = re.sub(
        r"(?:^|(?<=,))\s*([\w$]+)",
        lambda each: f"{each[0]}: {types[each[1]]}" if each[1] in types else each[0],
        head["parameters"],
    )
    result = _RESULT.search(comment)
    after = f": {result[1]}" if result and _is_in_sight(result[1], names) else ""
    return f"{head.string[head.start() : head.start('parameters')]}{parameters}){after}"


def with_types(text: str) -> str:
    if "@param" not in text and "@return" not in text:
        return text
    names = set(re.findall(r"\b[A-Z]\w*", _COMMENT.sub("", text)))
    parts: list[str] = []
    at = 0
    for comment in _COMMENT.finditer(text):
        if "@" in comment[0] and (head := _HEAD.match(text, comment.end())):
            parts += (text[at : head.start()], _annotated(head, comment[0], names))
            at = head.end()
    return "".join([*parts, text[at:]])
