"""One file's bytes and path, turned into facts. A language is a table row, a query and its import rules."""
