"""The weight of every signal. A score is their sum."""

# Written by tools/fit_weights.py.
FITTED = {
    "window": 5.0,
    "text": 2.0,
    "comments": 1.0,
    "file_name": 2.0,
    "whole_name": 2.0,
    "symbols": 1.0,
    "meaning": 3.0,
    "churn": 2.0,
    "subjects": 2.0,
}

# Set by rule. Labelled data asks for source files only, so a fit would bury every other role for good; and what was
# pasted must win whatever the words say.
FIXED = {
    "test": -4.5,
    "doc": -4.5,
    "locale": -5.5,
    "example": -4.0,
    "vendored": -5.0,
    "generated": -6.0,
    "data": -3.5,
    "asked_for": 0.0,
    "frame": 60.0,
    "path": 40.0,
    "declaration": 25.0,
    "message": 20.0,
    "phrase": 2.0,
    "reranker": 4.0,
}

WEIGHTS = FITTED | FIXED
SEMANTIC = {"meaning": 12.0, "symbol_meaning": 12.0} | {signal: weight / 2 for signal, weight in FIXED.items()}
