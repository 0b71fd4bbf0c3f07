"""Measuring coldstart on a scratch copy of a repository: its speed, and how well it foresees later commits."""
