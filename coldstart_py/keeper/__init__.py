"""The one process that writes a root's index, and how readers reach it."""
