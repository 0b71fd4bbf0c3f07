"""The language server: one more thin reader."""
