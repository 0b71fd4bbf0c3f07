"""The keys of a match's captures. A query spells them out, and is compiled with a letter for each.

The binding makes a new string for every capture of every match, unless that string is a single letter.
"""

ROLE = "R"  # for the capture that says what the pattern is
LETTERS = dict(zip((
    "name", "value", "type", "body", "arguments", "argument", "types", "object", "callee", "access",
    "lambda", "declared", "detail", "owner", "within", "until", "module", "alias", "via",
), "abcdefghijklmnopqrs", strict=True))  # fmt: skip
(
    NAME, VALUE, TYPE, BODY, ARGUMENTS, ARGUMENT, TYPES, OBJECT, CALLEE, ACCESS,
    LAMBDA, DECLARED, DETAIL, OWNER, WITHIN, UNTIL, MODULE, ALIAS, VIA,
) = LETTERS.values()  # fmt: skip
SPELLED = {letter: name for name, letter in LETTERS.items()}
