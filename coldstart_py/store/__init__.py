"""The cache format: the only code that reads or writes it."""
