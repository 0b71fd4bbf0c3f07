"""Putting coldstart into the files that coding agents read, and taking it out again."""
