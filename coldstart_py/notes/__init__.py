"""Notes: the user's own Markdown files under `.coldstart/notes/`. Unlike the index, they can't be built again."""
