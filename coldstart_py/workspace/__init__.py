"""The tree on disk: its root, settings, which files count, their text, and git."""
