"""Tells AngularJS 1.x from other scripts."""

import re

_SIGNS = re.compile(
    r"""\.(?:module\((?<=angular\.module\()|module\((?<=\s\.module\()|\$inject\b"""
    r"""|(?:controller|factory|directive|service|provider)\(\s*["'][\w$.]+["']\s*,\s*(?:\[|function\b))"""
)


def uses_angularjs(text: str) -> bool:
    return _SIGNS.search(text) is not None
