"""The weight of every signal. A score is their sum."""

# Fitted; `tools/fit_weights.py --write` fits them again.
CHANNELS = {
    "text": {
        "postings": 1.07,  # the first stage's score, as a share of the best
        "text": 1.58,  # BM25 of the whole file
        "density": 0.45,  # how much of the file the terms make up
        "coverage": 0.66,  # the share of the query that is anywhere in it
        "window": 1.78,  # its best 32 lines
        "line": 1.19,  # its best line
        "pairs": 1.41,  # neighbouring words of the query on one line
        "joined_pairs": 1.07,  # or as one identifier
        "identifiers": 1.48,  # the query's own identifiers, whole
        "longer_words": 0.37,  # a term inside a longer word, or abbreviated
        "length": -1.24,
    },
    "names": {
        "file_name": 1.75,  # the query's first words are its name
        "whole_name": 0.67,  # the share of its name that the query explains
        "own_folder": 1.05,
        "folders": 3.17,  # terms that only its folders have
        "depth": -1.12,
        "declares": 0.47,  # words of the query are the name of a symbol
        "has_symbols": 1.83,
        "many_symbols": -1.77,
    },
    "graph": {
        "dependents": 0.96,
        "used_by_leaders": 0.72,
        "uses_leaders": 0.64,
    },
    "history": {
        "subjects": 1.52,  # BM25 of the subjects of its commits
        "owns_subject": 1.03,
        "similar_commits": 1.87,
        "edited_with_tests": 0.98,  # with the tests that fit the query
        "edited_with_leaders": 0.26,
        "churn": -1.9,  # offsets the other signals, which all grow with the number of commits
        "recent_churn": 1.0,
        "recency": 0.18,
    },
    "embeddings": {
        "meaning": 0.7,  # the whole file's vector
        "symbols_meaning": 0.73,  # its three closest symbols' vectors
        "related_words": 1.19,  # words of the file that are close to one of the query
    },
}
FITTED = {signal: weight for signals in CHANNELS.values() for signal, weight in signals.items()}

# Set by rule. Labelled data asks for source files only, so a fit would bury every other role for good; and what was
# pasted must win whatever the words say.
FIXED = {
    "test": -5.0,
    "doc": -7.0,
    "locale": -7.0,
    "example": -4.0,
    "vendored": -5.0,
    "generated": -7.0,
    "data": -4.5,
    "asked_for": -2.5,
    "frame": 60.0,
    "path": 40.0,
    "declaration": 25.0,
    "message": 20.0,
    "phrase": 2.0,
    "reranker": 4.0,
}

WEIGHTS = FITTED | FIXED
# For `--mode semantic`.
SEMANTIC = FIXED | {"meaning": 7.2, "closest_meaning": 9.6, "symbols_meaning": 6.0}
